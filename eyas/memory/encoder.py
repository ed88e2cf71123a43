"""The embedding model. Only its own process imports this."""

import hashlib
import re
from pathlib import Path

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from numpy.typing import NDArray
from tokenizers import Tokenizer

from eyas.memory.stopwords import ENGLISH, STOPWORDS
from eyas.providers.embedded.choice import model_id
from eyas.providers.embedded.fetch import download

FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
NOTE_TOKENS = 256
QUERY_TOKENS = 96
# The cosine from which two texts count as related.
RELATED = 0.3
# The model was trained on English. To it, any two texts in another language look alike.
RELATED_IF_FOREIGN = 0.55
_PIECES_PER_ENGLISH_WORD = 1.4
_LATIN = re.compile("[a-z\xdf-\u024f]", re.IGNORECASE)


def fetch(models: Path, source: str) -> list[Path]:
    """A folder is used as it is. A repository is linked from the Hub's cache, so that later starts ask nobody."""
    if (folder := Path(source).expanduser()).is_absolute():
        return [folder / name for name in FILES]
    folder = models / f"{model_id(source)}-{hashlib.sha256(source.encode()).hexdigest()[:8]}"
    links = [folder / Path(name).name for name in FILES]
    if not all(link.exists() for link in links):
        files = download(source, FILES, model_id(source))
        folder.mkdir(parents=True, exist_ok=True)
        for link, file in zip(links, files, strict=True):
            link.unlink(missing_ok=True)
            link.symlink_to(file)
    return links


class Encoder:
    def __init__(self, tokenizer: Path, weights: Path) -> None:
        self._tokenizer = Tokenizer.from_str(tokenizer.read_text("utf-8"))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        options = onnxruntime.SessionOptions()
        # The cores belong to the chat model.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])
        self._inputs = [one.name for one in self._session.get_inputs()]

    def note(self, text: str) -> NDArray[np.float32]:
        ids = self._tokenizer.encode(text[: NOTE_TOKENS * 8]).ids
        return self._embed([*ids[:-1][: NOTE_TOKENS - 1], ids[-1]])

    def query(self, text: str) -> tuple[NDArray[np.float32], float] | None:
        """The vector, and how close a note has to be. None for a script that the model cannot read."""
        if 2 * len(_LATIN.findall(text)) <= sum(map(str.isalpha, text)):
            return None
        encoding = self._tokenizer.encode(text)
        ids, half = encoding.ids, QUERY_TOKENS // 2
        vector = self._embed(ids if len(ids) <= QUERY_TOKENS else ids[:half] + ids[-half:])
        return vector, RELATED if _is_english(encoding.tokens) else RELATED_IF_FOREIGN

    def _embed(self, ids: list[int]) -> NDArray[np.float32]:
        """One text at a time: in a batch, quantization would make each vector depend on the others."""
        row = np.array([ids], dtype=np.int64)
        inputs = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        total = self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0].sum(axis=0)
        return np.asarray(total / np.linalg.norm(total), dtype=np.float32)


def _is_english(pieces: list[str]) -> bool:
    """By its small words, and where those do not tell, by how finely the model has to cut it."""
    words = [word for word in " ".join(pieces).replace(" ##", "").split() if word.isalpha()]
    if lead := sum(1 if word in ENGLISH else -1 for word in words if word in STOPWORDS):
        return lead > 0
    return sum(piece.lstrip("#").isalpha() for piece in pieces) <= _PIECES_PER_ENGLISH_WORD * len(words)
