"""Each parser of ours keeps its properties under atheris."""

import multiprocessing
import os
import random
import re

import atheris

from tests.fuzz.targets import JSON_WORDS, TARGETS

# The timeout, in seconds, is for one input.
_FLAGS = {"max_len": 4096, "timeout": 20, "rss_limit_mb": 1024, "reload": 0}
_JSON_VALUE = re.compile(rb'": ?(?=("[^"]*"|[\w.-]+|\{[^{}]*\}|\[[^][]*\]))')


def run(options, found):
    for name, target in TARGETS.items():
        if not re.search(options.match, name):
            continue
        (corpus := options.folder / "parsers" / name).mkdir(parents=True)
        for number, data in enumerate(target.seeds):
            (corpus / str(number)).write_bytes(data)
        (words := corpus.with_suffix(".dict")).write_text("".join(map(_entry, target.words)))
        runs = len(target.seeds) + int(target.runs * options.scale)
        flags = _FLAGS | {"seed": options.seed, "atheris_runs": runs, "dict": words, "artifact_prefix": f"{corpus}-"}
        # libFuzzer ends the process that it runs in.
        child = multiprocessing.get_context("fork").Process(target=_fuzz, args=(target, corpus, flags))
        child.start()
        child.join()
        log = corpus.with_suffix(".log").read_text(errors="replace")
        if child.exitcode:
            cause = re.search(r"Uncaught Python exception: ===\n(.{1,500})", log)
            frames = re.findall(r'File ".*/(.+", line \d+)', log)[-3:]
            inputs = [file.read_bytes()[:400] for file in corpus.parent.glob(f"{name}-*")]
            found(f"{name}: {cause[1] if cause else log[-500:]} {frames} {inputs}")
        else:
            print(f"  {name}: {runs:,} inputs, {re.findall('cov: ([0-9]+)', log)[-1]} edges", flush=True)


def _entry(word):
    return '"{}"\n'.format("".join(f"\\x{byte:02x}" for byte in word.encode()))


def _fuzz(target, corpus, flags):
    with corpus.with_suffix(".log").open("w") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    for module in target.modules:
        for value in list(vars(module).values()):
            for member in vars(value).values() if isinstance(value, type) else [value]:
                if hasattr(member, "__code__") and member.__module__ == module.__name__:
                    atheris.instrument_func(member)
    arguments = [corpus.name, str(corpus), *(f"-{flag}={value}" for flag, value in flags.items())]
    atheris.Setup(arguments, target.check, custom_mutator=_mutated)
    atheris.Fuzz()


def _mutated(data, max_size, seed):
    """Changed bytes seldom leave JSON whole, so every other time a value is exchanged."""
    chance = random.Random(seed)
    if chance.random() < 0.5 and (values := list(_JSON_VALUE.finditer(data))):
        old, new = chance.choice(values), chance.choice([chance.choice(values)[1], chance.choice(JSON_WORDS).encode()])
        return (data[: old.start(1)] + new + data[old.end(1) :])[:max_size]
    return atheris.Mutate(data, max_size)
