"""Measures hermesd alone: its client's start, growth with the page, interception, and remote round trips."""

from __future__ import annotations

import asyncio
import subprocess
import threading
import time
from statistics import median

from arena import Arena, website
from compare import Samples, arrive, print_table, stopwatch
from contenders import BINARIES, Hermesd

# Long enough that a call's duration divided by this delay gives its number of round trips.
ROUND_TRIP_S = 0.25
BROWSER = "chromium"


def client_start() -> None:
    samples: Samples = {}
    with Arena(BROWSER) as arena:
        Hermesd(arena).session("one")("open", "about:blank")
        time.sleep(2)
        for name, command in [
            ("`/bin/true`", ["/bin/true"]),
            ("`hermesctl status`", [BINARIES / "hermesctl", "status"]),
        ] * 300:
            with stopwatch(samples, name):
                subprocess.run(command, env=arena.environment, stdout=subprocess.DEVNULL, check=True)
    print_table([["Command", "ms"], *([name, f"{median(times):.1f}"] for name, times in samples.items())])


def growth(site: str) -> None:
    rows = [["Copies of the large page", "Full snapshot, ms", "Memory, MB"]]
    for times in (1, 2, 5, 10):
        samples: Samples = {}
        with Arena(BROWSER) as arena:
            session = Hermesd(arena).session("one")
            for _ in range(3):
                session("open", f"{site}/library/{times}.html")
                session("wait", "--url", "library")
                time.sleep(0.5 * times)
                with stopwatch(samples, "time"):
                    session("text")
                samples.setdefault("memory", []).append(arena.megabytes())
        rows.append([str(times), f"{median(samples['time']):,.0f}", f"{samples['memory'][0]:,.0f}"])
    print_table(rows)


def interception(site: str) -> None:
    samples: Samples = {}
    blocklist = {"website_blocklist": {"enabled": True, "domains": ["blocked.example"]}}
    with Arena(BROWSER) as one, Arena(BROWSER) as other:
        sessions = {
            "Default": Hermesd(one).session("one"),
            "With a blocklist": Hermesd(other, blocklist).session("one"),
        }
        for label, session in [*sessions.items()] * 31:
            with stopwatch(samples, label):
                session("open", f"{site}/gallery.html")
    rows = ([label, f"{median(times):.0f}"] for label, times in samples.items())
    print_table([["Settings", "Opening a page of 60 images, ms"], *rows])


async def carry_late(source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
    loop = asyncio.get_running_loop()
    while data := await source.read(1 << 20):
        loop.call_later(ROUND_TRIP_S / 2, sink.write, data)


def delayed(port: int) -> int:
    """Returns the port of a relay that forwards to the given port with added latency."""
    serving = []

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # asyncio keeps only weak references to tasks, so keep this task alive ourselves.
        serving.append(asyncio.current_task())
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(carry_late(reader, far_writer), carry_late(far_reader, writer), return_exceptions=True)

    loop = asyncio.new_event_loop()
    server = loop.run_until_complete(asyncio.start_server(serve, "127.0.0.1", 0))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return int(server.sockets[0].getsockname()[1])


def start_browser(arena: Arena) -> tuple[int, str]:
    """Returns the port and path of its DevTools socket."""
    flags = ["--headless", "--remote-debugging-port=0", f"--user-data-dir={arena.home}/far"]
    browser = subprocess.Popen([arena.browser, *flags], env=arena.environment, stderr=subprocess.PIPE, text=True)
    address = next(line for line in browser.stderr or [] if "listening on" in line).split("127.0.0.1:")[1].strip()
    port, path = address.split("/", 1)
    return int(port), f"/{path}"


def round_trips(site: str) -> None:
    samples: Samples = {}
    with Arena(BROWSER) as arena:
        port, path = start_browser(arena)
        session = Hermesd(arena, cdp_url=f"ws://127.0.0.1:{delayed(port)}{path}").session("one")
        with stopwatch(samples, "`open` in a new session"):
            session("open", f"{site}/guestbook.html?first")
        for _ in range(3):
            field, button = arrive(session, site)
            for label, *words in [
                ("`snapshot`", "controls"),
                ("`type`, 10 characters", "type", field, "Ann Lovell"),
                ("`click`", "click", button),
                ("`press`", "press", "Tab"),
                ("`hover`", "hover", field),
                ("`scroll`", "scroll"),
                ("`console` with an expression", "console", "1 + 1"),
                ("`read`", "read"),
                ("`vision`", "vision", "?"),
                ("`open`, with its snapshot", "open", f"{site}/guestbook.html?next"),
                ("`back`", "back"),
            ]:
                with stopwatch(samples, label):
                    session(*words)
    rows = ([label, str(int(min(times) / 1000 / ROUND_TRIP_S))] for label, times in samples.items())
    print_table([["Call", "Round trips"], *rows])


if __name__ == "__main__":
    with website() as address:
        client_start()
        growth(address)
        interception(address)
        round_trips(address)
