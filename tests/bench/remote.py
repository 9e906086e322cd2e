"""Measures what the daemon itself spends on each of many remote sessions, against a stand-in for a Grid."""

from __future__ import annotations

import json
import os
import resource
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from alone import start_browser
from arena import Arena, about, field, website
from compare import print_table
from contenders import Hermesd
from replay_grid import ReplayGrid

SESSIONS = 1000
AGENTS = 4
IDLE_S = 30


def measure(site: str) -> None:
    with Arena("chromium") as far, Arena("chromium") as arena:
        grid, url = ReplayGrid(*start_browser(far)), f"{site}/guestbook.html"
        # The recording fits only if every session sends the same commands, however quickly it is answered.
        settings = {"grid_url": grid.url, "inactivity_timeout": 3600, "pipelining": False}
        hermesd = Hermesd(arena, limits={"sessions": SESSIONS + 1}, **settings)
        recorded = hermesd.session("recorded")
        expected = recorded("open", url), recorded("text")
        pid = json.loads(recorded("--json", "status"))["pid"]

        def processor_ms(work: Callable[[], object]) -> float:
            def ticks() -> int:
                return sum(map(int, about(pid, "stat").rsplit(") ", 1)[1].split()[11:13]))

            before = ticks()
            work()
            return (ticks() - before) * 1000 / os.sysconf("SC_CLK_TCK") / SESSIONS

        def call_each(answer: str | None, *words: str) -> None:
            with ThreadPoolExecutor(AGENTS) as agents:
                for given in agents.map(lambda number: hermesd.session(f"s{number}")(*words), range(SESSIONS)):
                    if answer not in (None, given):
                        raise RuntimeError(f"a replayed session answered: {given}")

        def holdings() -> tuple[int, int]:
            return field(pid, "smaps_rollup", "Pss:"), len(os.listdir(f"/proc/{pid}/fd"))

        before = holdings()
        opening = processor_ms(lambda: call_each(expected[0], "open", url))
        idling = processor_ms(lambda: time.sleep(IDLE_S)) / IDLE_S
        reading = processor_ms(lambda: call_each(expected[1], "text"))
        memory, descriptors = ((now - was) / SESSIONS for now, was in zip(holdings(), before, strict=True))
        closing = processor_ms(lambda: call_each(None, "close"))
    print_table(
        [
            ["The daemon spends", f"For each of {SESSIONS:,} sessions"],
            ["Memory, KB", f"{memory:.0f}"],
            ["File descriptors", f"{descriptors:.1f}"],
            ["Processor time to create it and open a page, ms", f"{opening:.1f}"],
            ["Processor time for a snapshot, ms", f"{reading:.1f}"],
            ["Processor time for each idle second, ms", f"{idling:.3f}"],
            ["Processor time to close it, ms", f"{closing:.1f}"],
        ]
    )


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    with website() as address:
        measure(address)
