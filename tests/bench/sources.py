"""A search source of real code: the Python packages that are installed beside EYAS."""

import re
import shutil
import statistics
import sysconfig
import time
from pathlib import Path

import psutil

from eyas.folders.places import Places
from eyas.folders.reach import Reach
from eyas.home import Home
from eyas.sources import finding
from eyas.sources.reading import index_file
from tests.harness import Daemon, eventually

# Each with a file that has to be among the first three hits.
QUERIES = {
    "open_nursery": "trio/_core/_run.py",
    "CancelScope": "trio/_core/_run.py",
    "parse_options_header": "werkzeug/http.py",
    "secureFilename": "werkzeug/utils.py",
    "luhn checksum": "stdnum/luhn.py",
    "self": "",
}


def measure(folder: Path) -> dict[str, float]:
    tree = folder.resolve() / "packages"
    shutil.copytree(sysconfig.get_path("purelib"), tree, ignore=_all_but_python)
    with Daemon(folder) as daemon:
        api, waits = daemon.api, []

        def finished() -> dict | None:
            time.sleep(0.02)
            start = time.perf_counter()
            (source,) = api.ok("GET", "/search-sources")["sources"]
            waits.append(time.perf_counter() - start)
            return source if source["status"] != "indexing" else None

        start = time.perf_counter()
        api.ok("POST", "/search-sources", {"path": str(tree)})
        source = eventually(finished, 600)
        indexed = time.perf_counter()
        api.ok("POST", f"/search-sources/{source['id']}/index")
        assert eventually(finished)["status"] == "ready"
        checked = time.perf_counter()
        assert not psutil.Process(daemon.process.pid).children()
    home = Home({"EYAS_HOME": str(daemon.home)})
    shelf = finding.Shelf(
        "packages", Reach(Places(home, daemon.environment, []), (tree,)), index_file(home, source["id"])
    )
    times = []
    for query, expected in QUERIES.items():
        began = time.perf_counter()
        found = re.findall(r"^\[packages\] (.+)", finding.search([shelf], query, ""), re.MULTILINE)
        times.append(time.perf_counter() - began)
        assert found and (not expected or expected in found[:3]), (query, found)
    return {
        "files": source["files"],
        "text, MB": sum(file.stat().st_size for file in tree.rglob("*.py")) / 1e6,
        "index, MB": shelf.index.stat().st_size / 1e6,
        "first pass, s": indexed - start,
        "pass with no change, s": checked - indexed,
        "API answer meanwhile, p99, ms": statistics.quantiles(waits, n=100)[-1] * 1000,
        "search, median, ms": statistics.median(times) * 1000,
        "search, slowest, ms": max(times) * 1000,
    }


def _all_but_python(folder: str, names: list[str]) -> list[str]:
    return [name for name in names if not (name.endswith(".py") or Path(folder, name).is_dir())]
