"""Serves the real applications of the job benchmark on loopback, and reads what they have stored."""

from __future__ import annotations

import functools
import json
import socket
import sqlite3
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

from arena import Arena, Pages, Server

TESTS = Path(__file__).parents[1]
PASSWORD = "made-up-pa55word"
START_TIMEOUT_S = 60
# Five pages of Django's list. A few of the books are poetry.
BOOKS = [(f"Book {n}", "novel" if n % 61 else "poetry", "2020-01-01", "book.txt") for n in range(1, 451)]
# Without core mode and the last three settings, JupyterLab would ask the internet for news, updates and extensions.
JUPYTER_FLAGS = """--ip=127.0.0.1 --no-browser --allow-root --core-mode --IdentityProvider.token=made-up
    --LabApp.news_url=None --LabApp.extension_manager=readonly
    --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate""".split()
STREAMLIT_FLAGS = ["--server.address=127.0.0.1", "--server.headless=true", "--browser.gatherUsageStats=false"]


@dataclass
class Applications:
    pages: str
    django: str
    streamlit: str
    jupyter: str
    folder: Path

    def sql(self, statement: str, rows: list[Any] | None = None) -> list[Any]:
        with closing(sqlite3.connect(self.folder / "library.db")) as database, database:
            return (database.executemany(statement, rows) if rows else database.execute(statement)).fetchall()

    def reset(self) -> None:
        self.sql("delete from library_book")
        self.sql("insert into library_book (title, genre, published, manuscript) values (?, ?, ?, ?)", BOOKS)
        for file in [*self.folder.glob("notebooks/*.ipynb"), *self.folder.glob("booking.json")]:
            file.unlink()
        for session in json.load(urlopen(f"{self.jupyter}/api/sessions?token=made-up")):
            urlopen(Request(f"{self.jupyter}/api/sessions/{session['id']}?token=made-up", method="DELETE"))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def await_port(port: int) -> str:
    give_up = time.monotonic() + START_TIMEOUT_S
    while time.monotonic() < give_up:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return f"http://127.0.0.1:{port}"
        time.sleep(0.1)
    raise TimeoutError(f"nothing listens on port {port}")


@contextmanager
def applications() -> Iterator[Applications]:
    with Arena("chromium") as arena:
        folder, programs, ports = arena.home, TESTS / "applications/.venv/bin", [free_port(), free_port()]
        quiet: dict[str, Any] = {"env": arena.environment, "cwd": folder, "stderr": subprocess.DEVNULL}
        start = functools.partial(subprocess.Popen, stdout=subprocess.PIPE, **quiet)
        django = start([TESTS / "python/.venv/bin/python", TESTS / "python/serve_library.py", PASSWORD])
        booking = [TESTS / "applications/booking.py", "booking.json"]
        start([programs / "streamlit", "run", *booking, f"--server.port={ports[0]}", *STREAMLIT_FLAGS])
        (folder / "notebooks").mkdir()
        start([programs / "jupyter-lab", "notebooks", f"--port={ports[1]}", *JUPYTER_FLAGS])
        (folder / "site").mkdir()
        (folder / "site/apps").symlink_to(TESTS / "applications")
        with Server(("127.0.0.1", 0), functools.partial(Pages, directory=folder / "site")) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            yield Applications(
                pages=f"http://127.0.0.1:{server.server_port}/apps/pages",
                django=await_port(int(next(iter(django.stdout or [])))),
                streamlit=await_port(ports[0]),
                jupyter=await_port(ports[1]),
                folder=folder,
            )
            server.shutdown()
