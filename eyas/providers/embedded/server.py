"""A child process that serves a GGUF file with llama.cpp: `python -m … FILE CONTEXT_WINDOW`."""

import os
import signal
import sys

import xllamacpp

from eyas.providers.embedded.choice import physical_cores
from eyas.providers.embedded.reports import Failed, Serving, report


def main(path: str, context_window: str) -> None:
    params = xllamacpp.CommonParams()
    params.model.path = path
    params.n_ctx = int(context_window)
    params.n_parallel = 1
    # With no key, any page in the user's browser could use it.
    params.api_keys = [os.environ["EYAS_EMBEDDED_KEY"]]
    params.ui = False
    params.cache_ram_mib = 256
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = physical_cores()
    # Small models wander at llama.cpp's default of 0.8, and on a CPU thinking aloud takes minutes.
    params.sampling.temp = 0.2
    params.default_template_kwargs = {"enable_thinking": "false"}
    try:
        server = xllamacpp.Server(params)
    except RuntimeError:
        return report(Failed(f"{path} is no complete GGUF model, or does not fit into memory."))
    report(Serving(server.listening_address))
    return signal.pause()


if __name__ == "__main__":
    main(*sys.argv[1:])
