"""A project of 10,000 cards, through the API."""

import time
from statistics import median

from tests.harness import Daemon

CARDS, ROUNDS = 10_000, 15
STAGES = ("inbox", "todo", "doing", "review", "done")


def fill(daemon, project):
    """Copies of one real card. Returns the ids of two in the second stage."""
    first = daemon.api.new_conversation(projectId=project, title="Card", tags=["bug"])
    with daemon.database() as db:
        cursor = db.execute("SELECT * FROM conversations WHERE id = ?", (first,))
        model = dict(zip([column[0] for column in cursor.description], cursor.fetchone(), strict=True))
        copies = [
            model | {"id": f"c{n}", "title": f"Card {n}", "stage_id": STAGES[n % 5], "position": f"e{n:013x}"}
            for n in range(CARDS)
        ]
        db.execute("BEGIN")
        db.executemany(f"INSERT INTO conversations VALUES ({', '.join(f':{name}' for name in model)})", copies)
        db.execute("COMMIT")
    return "c1", f"c{CARDS // 2 + 1}"


def measure(folder):
    """Medians, in ms."""
    with Daemon(folder) as daemon:
        project = daemon.api.ok("POST", "/projects", {"name": "Large"})["id"]
        card, above = fill(daemon, project)

        def timed(*request):
            began = time.perf_counter()
            daemon.api.ok(*request)
            return (time.perf_counter() - began) * 1000

        requests = {
            "the board": ("GET", f"/board?projectId={project}"),
            "the board, filtered by title and tag": ("GET", f"/board?projectId={project}&q=777&tag=bug"),
            "a move": ("POST", f"/conversations/{card}/move", {"stageId": "todo", "afterId": above}),
            "the sidebar's list": ("GET", "/conversations?limit=50"),
            "the home page": ("GET", "/home"),
        }
        return {name: median(timed(*request) for _ in range(ROUNDS)) for name, request in requests.items()}
