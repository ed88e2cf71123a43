from datetime import date

import pytest

from eyas.providers.catalog.table import Rate
from scripts.catalog import models_dev

EXECUTABLE = (
    b'\x7fELF\xff x=typeof{"a-b":{id:"a-b",env:["KEY"],models:{"m:free":{id:"m:free",name:\'The "M" \\xe9}\','
    b'tool_call:!0,temperature:!1,modalities:{input:["text"],output:["text"]},limit:{context:1e6,input:9e5,output:0},'
    b"cost:{input:0,output:0}}}}}>'u'?{"
)


@pytest.fixture
def model(tmp_path):
    (tmp_path / "opencode").write_bytes(EXECUTABLE)
    return models_dev.read(tmp_path / "opencode")["a-b"]["models"]["m:free"]


def test_the_data_is_read_out_of_an_executable(model):
    entry = models_dev.entry(model, "openrouter")
    assert (entry.name, entry.context_window, entry.max_output_tokens) == ('The "M" é}', 900_000, None)
    assert (entry.supports_tools, entry.supports_images, entry.supports_temperature) == (True, False, False)


def test_a_zero_is_a_price_only_for_a_model_named_free(model):
    assert models_dev.entry(model, "openrouter").rates == (Rate(0, 0),)
    assert models_dev.entry({**model, "id": "m"}, "nvidia").rates == ()


def test_the_librarys_prefix_rules_give_no_price():
    library = pytest.importorskip("scripts.catalog.library")
    assert library.rates(library.model_for("google", "gemini-3.8-flash"), date(2027, 1, 2))
    assert library.model_for("google", "gemini-3.8-flash-ultra") is None
