"""Which model to embed."""

from pathlib import Path

import psutil
from msgspec import Struct

# A repository and a file in it; a repository alone is searched for weights.
LARGE = "Qwen/Qwen3-4B-GGUF/Qwen3-4B-Q4_K_M.gguf"
SMALL = "Qwen/Qwen3-1.7B-GGUF/Qwen3-1.7B-Q8_0.gguf"
FALLBACK = "HuggingFaceTB/SmolLM2-360M-Instruct"


class Choice(Struct, frozen=True):
    source: str
    # Taken, with a notice, when the source cannot be fetched. A model that the user named has none.
    fallback: str | None = None


def physical_cores() -> int:
    return psutil.cpu_count(logical=False) or 1


def choose(configured: str | None, memory_bytes: int, cores: int) -> Choice:
    """The thresholds sit a little under 4 and 8 GiB, because a machine reports less than it is sold with."""
    gibibytes = memory_bytes / 2**30
    if configured:
        return Choice(configured)
    if gibibytes < 3.5:
        return Choice(FALLBACK)
    return Choice(LARGE if gibibytes >= 7.3 and cores >= 4 else SMALL, FALLBACK)


def choose_for_this_machine(configured: str | None) -> Choice:
    return choose(configured, psutil.virtual_memory().total, physical_cores())


def model_id(source: str) -> str:
    return Path(source).name.removesuffix(".gguf")
