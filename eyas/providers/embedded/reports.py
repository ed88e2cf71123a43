"""The JSON lines in which the embedded model's child processes report to the daemon."""

import os
from typing import Literal, TypeAlias

import msgspec
from msgspec import Struct


class Progress(Struct, frozen=True, tag=True):
    phase: Literal["download", "convert", "load"]
    model: str
    done_bytes: int = 0
    total_bytes: int = 0


class Fetched(Struct, frozen=True, tag=True):
    source: str
    path: str


class Serving(Struct, frozen=True, tag=True):
    url: str


class Failed(Struct, frozen=True, tag=True):
    detail: str


Report: TypeAlias = Progress | Fetched | Serving | Failed

decode_report = msgspec.json.Decoder(Report).decode


def report(line: Report) -> None:
    os.write(1, msgspec.json.encode(line) + b"\n")
