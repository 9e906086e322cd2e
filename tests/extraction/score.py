"""Scores `web_extract`, and optionally its peers, on the pages that were held out from training."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import mean, median

from corpus import HELD_OUT, NEWS, Page, load, scores, without_addresses

BINARIES = Path(os.environ.get("HERMES_TEST_BIN", Path(__file__).parents[2] / "target/release"))
SETTINGS = {"security": {"allow_private_urls": True}, "network": {"resolve_others": False}}

# Gives a page's text, and whether it warned that text is missing.
Extractor = Callable[[Page], tuple[str, bool]]


@contextmanager
def hermesd(pages: list[Page]) -> Iterator[Extractor]:
    bodies = {f"/{page.path.name}": page.html for page in pages}

    class Site(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response(200 if self.path in bodies else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(bodies.get(self.path, b""))

        def log_message(self, *_: object) -> None:
            pass

    with tempfile.TemporaryDirectory() as home, ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        Path(home, "config.yaml").write_text(json.dumps(SETTINGS))
        environment = {"PATH": os.environ["PATH"], "HOME": home, "HERMES_HOME": home}

        def run(*words: str) -> bytes:
            return subprocess.run([BINARIES / "hermesctl", *words], env=environment, capture_output=True).stdout

        def extract(page: Page) -> tuple[str, bool]:
            arguments = {"urls": [f"http://127.0.0.1:{server.server_port}/{page.path.name}"], "char_limit": 500_000}
            entry = json.loads(run("call", "web_extract", json.dumps(arguments)))["results"][0]
            has_warned = any("left out" in note or "may be missing" in note for note in entry.get("notes", []))
            return without_addresses(entry["content"]), has_warned or bool(entry["error"])

        try:
            yield extract
        finally:
            run("stop")


def peers() -> dict[str, Extractor]:
    import rs_trafilatura
    import trafilatura

    def text(page: Page) -> str:
        return page.html.decode(errors="replace")

    def by_rust(page: Page) -> tuple[str, bool]:
        return rs_trafilatura.extract(text(page), url=page.url or None).main_content or "", False

    return {"Trafilatura": lambda page: (trafilatura.extract(text(page)) or "", False), "rs-trafilatura": by_rust}


def report(name: str, extract: Extractor, pages: list[Page]) -> None:
    kinds, times, silent_losses, warnings = defaultdict(list), [], 0, 0
    for page in pages:
        began = time.perf_counter()
        text, has_warned = extract(page)
        times.append((time.perf_counter() - began) * 1000)
        _, recall, f1 = scores(page, text)
        kinds[page.kind].append(f1)
        silent_losses += recall < 0.5 and not has_warned and bool(page.truth.strip())
        warnings += has_warned
    kinds["WCXB"] = [f1 for kind, rows in kinds.items() if kind != NEWS for f1 in rows]
    print(name, *(f"{kind} {mean(rows):.3f} ({len(rows)})" for kind, rows in sorted(kinds.items()) if rows), sep="\n  ")
    print(f"  {silent_losses} of {len(pages)} lost half in silence, and {warnings} had a warning")
    print(f"  ms a page: mean {mean(times):.0f}, median {median(times):.0f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--peers", action="store_true", help="also score the two Trafilaturas")
    options = parser.parse_args()
    held_out = [page for folder in options.corpora for page in load(folder) if page.part == HELD_OUT]
    with hermesd(held_out) as ours:
        report("hermesd", ours, held_out)
    for peer, theirs in (peers() if options.peers else {}).items():
        report(peer, theirs, held_out)
