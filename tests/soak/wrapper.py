"""`eyas`, which lists its tasks on SIGUSR1, and runs without the protections that SOAK_WITHOUT names."""

import importlib
import json
import os
import runpy
import signal
from pathlib import Path


def list_tasks(*_):
    import trio

    def names(task):
        yield task.name
        for nursery in task.child_nurseries:
            for child in nursery.child_tasks:
                yield from names(child)

    Path("tasks.new").write_text(json.dumps([*names(trio.lowlevel.current_root_task())]))
    Path("tasks.new").rename("tasks.json")


signal.signal(signal.SIGUSR1, list_tasks)
for protection in os.environ["SOAK_WITHOUT"].split():
    getattr(importlib.import_module("tests.soak.removals"), protection)()
if __name__ == "__main__":
    runpy.run_module("eyas", run_name="__main__")
