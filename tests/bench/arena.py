"""The setup that every tool gets: a temporary home, the same loopback-only browser, and the test pages."""

from __future__ import annotations

import functools
import os
import shlex
import shutil
import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

BROWSER_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]
GUESTBOOK = """<!doctype html><meta charset=utf-8><title>Guestbook</title>
<form><label>Guest <input></label> <button>Sign</button></form><p></p>
<script>onsubmit = (event) => {
  event.preventDefault();
  document.querySelector('p').textContent = `Signed by ${event.target[0].value}`;
}</script>"""

ONE_PIXEL_GIF = bytes.fromhex("47494638396101000100800000000000ffffff2c00000000010001000002024401003b")
GALLERY = """<!doctype html><body><h1>Gallery</h1><script>
for (let count = 0; count < 60; count++) document.write(`<img src="dot.gif?${Math.random()}">`);
</script>"""


class Arena:
    """Owns every process that is started in its environment, and their descendants."""

    def __init__(self, browser: str) -> None:
        self.home = Path(tempfile.mkdtemp(prefix="bench"))
        self.browser = self.home / browser
        self.browser.write_text(
            f'#!/bin/sh\nexec {shlex.join([shutil.which(browser) or browser, *BROWSER_FLAGS])} "$@"\n'
        )
        self.browser.chmod(0o700)
        self.environment = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        self.environment |= dict.fromkeys(["HOME", "TMPDIR"], str(self.home))

    def __enter__(self) -> Arena:
        return self

    def __exit__(self, *_: object) -> None:
        for pid in self.processes():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        shutil.rmtree(self.home, ignore_errors=True)

    def processes(self) -> set[int]:
        pids = [int(name) for name in os.listdir("/proc") if name.isdigit()]
        owned = {pid for pid in pids if str(self.home) in about(pid, "environ") + about(pid, "cmdline")}
        parents = {pid: field(pid, "status", "PPid:") for pid in pids}
        while more := {pid for pid in pids if parents[pid] in owned and pid not in owned}:
            owned |= more
        return owned

    def megabytes(self) -> float:
        return sum(field(pid, "smaps_rollup", "Pss:") for pid in self.processes()) / 1024


def about(pid: int, file: str) -> str:
    with suppress(OSError):
        return Path("/proc", str(pid), file).read_text(errors="replace")
    return ""


def field(pid: int, file: str, label: str) -> int:
    return next((int(line.split()[1]) for line in about(pid, file).splitlines() if line.startswith(label)), 0)


class Pages(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def end_headers(self) -> None:
        # Disable caching so that every load reaches the server, as it would for a dynamic page.
        if self.path.endswith(".html"):
            self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def log_message(self, *_: object) -> None:
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_: object) -> None:
        """Ignores errors, since browsers often close connections early."""


@contextmanager
def website() -> Iterator[str]:
    """Serves the pages above, and `/library/N.html`: the Python manual's largest page, its body repeated N times."""
    manual = next(Path("/usr/share/doc").glob("*/html/library/stdtypes.html"))
    head, body = manual.read_text().replace("</body>", "").split("<body>")
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / "library").mkdir()
        (root / "_static").symlink_to(manual.parents[1] / "_static")
        (root / "guestbook.html").write_text(GUESTBOOK)
        (root / "script.html").write_text("<body><script>eval(decodeURIComponent(location.search.slice(1)))</script>")
        (root / "dot.gif").write_bytes(ONE_PIXEL_GIF)
        (root / "gallery.html").write_text(GALLERY)
        for times in (1, 2, 5, 10):
            (root / f"library/{times}.html").write_text(f"{head}<body>{body * times}")
        with Server(("127.0.0.1", 0), functools.partial(Pages, directory=folder)) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            yield f"http://127.0.0.1:{server.server_port}"
            server.shutdown()
