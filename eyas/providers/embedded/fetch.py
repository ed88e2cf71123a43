"""A child process that makes a GGUF file of a source: `python -m … MODELS_FOLDER SOURCE [FALLBACK]`.

The Hub client and the converter are heavy, and are imported only when there is work for them.
"""

import hashlib
import os
import re
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from eyas.providers.embedded.choice import model_id
from eyas.providers.embedded.reports import Failed, Fetched, Progress, report

_ON_THE_HUB = re.compile(r"(\w[\w.-]*/[\w.-]+)(?:/(.+\.gguf))?")
_CONVERTIBLE = re.compile(r"model[^/]*\.safetensors|[^/]+\.json|chat_template\.jinja")
_PREFERRED = ("q4_k_m", "q8_0", "")


def fetch(models: Path, source: str) -> Path:
    local = Path(source).expanduser()
    if local.is_file() and local.suffix != ".safetensors":
        return local
    if local.exists():
        folder = local if local.is_dir() else local.parent
        if name := _best_gguf([file.name for file in folder.iterdir()]):
            return folder / name
        version = [(file.resolve(), file.stat().st_mtime_ns) for file in sorted(folder.glob("*.safetensors"))]
        target = _target(models, source, str(version))
        return target if target.exists() else _convert(folder, target, source)
    if not (place := _ON_THE_HUB.fullmatch(source)):
        raise ValueError("it is neither a path that exists nor a Hugging Face repository (owner/name)")
    target = _target(models, source, "")
    if target.exists():
        return target
    downloaded = _download_weights(place[1], place[2], model_id(source))
    if downloaded.suffix != ".gguf":
        return _convert(downloaded.parent, target, source)
    target.unlink(missing_ok=True)
    target.symlink_to(downloaded)
    return target


def _target(models: Path, source: str, version: str) -> Path:
    models.mkdir(parents=True, exist_ok=True)
    return models / f"{model_id(source)}-{hashlib.sha256((source + version).encode()).hexdigest()[:8]}.gguf"


def _best_gguf(names: list[str]) -> str | None:
    whole = sorted(n for n in names if n.endswith(".gguf") and "-of-" not in n and "mmproj" not in n)
    return next((name for kind in _PREFERRED for name in whole if kind in name.lower()), None)


def _download_weights(repository: str, wanted: str | None, model: str) -> Path:
    """Returns the last file; the others lie beside it."""
    from huggingface_hub import list_repo_files

    names = [wanted] if wanted else list_repo_files(repository)
    names = [best] if not wanted and (best := _best_gguf(names)) else names
    names = [name for name in names if name.endswith(".gguf") or _CONVERTIBLE.fullmatch(name)]
    if not any(name.endswith((".gguf", ".safetensors")) for name in names):
        raise ValueError("the repository has no GGUF or safetensors weights")
    return download(repository, names, model)[-1]


def download(repository: str, names: Sequence[str], model: str) -> list[Path]:
    """Into the Hub's usual cache, with reports of the progress."""
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    sizes = [hf_hub_download(repository, name, dry_run=True).file_size or 0 for name in names]
    finished, reported_at = 0, 0.0

    class Bar(tqdm):  # type: ignore[type-arg]
        def display(self, *_: Any, **__: Any) -> None:
            nonlocal reported_at
            if time.monotonic() - reported_at >= 0.25:
                reported_at = time.monotonic()
                report(Progress("download", model, finished + int(self.n), sum(sizes)))

    paths = []
    for name, size in zip(names, sizes, strict=True):
        paths.append(Path(hf_hub_download(repository, name, tqdm_class=Bar)))
        finished += size
    return paths


def _convert(folder: Path, target: Path, source: str) -> Path:
    from eyas.providers.embedded.convert import convert

    report(Progress("convert", model_id(source)))
    unfinished = target.with_suffix(".part")
    convert(folder, unfinished)
    with unfinished.open("rb") as file:
        os.fsync(file.fileno())
    return unfinished.replace(target)


def main(models: str, *sources: str) -> None:
    problems = []
    for source in sources:
        try:
            return report(Fetched(source, str(fetch(Path(models), source))))
        except Exception as error:  # Whatever went wrong, the next source gets its chance.
            problems.append(f"{source}: {str(error).strip() or type(error).__name__}")
    return report(Failed("\n".join(problems)))


if __name__ == "__main__":
    main(*sys.argv[1:])
