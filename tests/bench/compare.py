"""Times hermesd beside its peers, and prints a Markdown table of medians."""

from __future__ import annotations

import argparse
import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import median

from arena import Arena, website
from contenders import CONTENDERS, Contender, Session

AGENTS = 8
TASKS_EACH = 3

Samples = dict[str, list[float]]


@contextmanager
def stopwatch(samples: Samples, row: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    samples.setdefault(row, []).append((time.perf_counter() - began) * 1000)


def ref_of(snapshot: str, control: str) -> str:
    line = next(line for line in snapshot.splitlines() if control in line)
    return str(re.findall(r"(?:ref|uid)=(\w+)", line)[0])


def arrive(session: Session, site: str) -> tuple[str, str]:
    session("open", f"{site}/guestbook.html")
    snapshot = session("controls")
    return ref_of(snapshot, 'textbox "Guest'), ref_of(snapshot, 'button "Sign')


def sign(session: Session, site: str, guest: str) -> None:
    field, button = arrive(session, site)
    session("type", field, guest)
    session("click", button)
    assert f"Signed by {guest}" in session("text")


def run(kind: type[Contender], arena: Arena, site: str, samples: Samples) -> None:
    with stopwatch(samples, "Cold start to first snapshot, ms"):
        contender = kind(arena)
        sessions = [contender.session("first")]
        arrive(sessions[0], site)
    while len(sessions) < AGENTS:
        # Pause as a real agent would between calls.
        time.sleep(1)
        with stopwatch(samples, "New session to first snapshot, ms"):
            sessions.append(contender.session(f"next{len(sessions)}"))
            arrive(sessions[-1], site)
    time.sleep(2)
    samples.setdefault(f"Memory with {AGENTS} sessions, MB", []).append(arena.megabytes())
    for number in range(7):
        with stopwatch(samples, "Five-call form task, ms"):
            sign(sessions[0], site, f"g{number}")
    with (
        ThreadPoolExecutor(AGENTS) as agents,
        stopwatch(samples, f"{AGENTS * TASKS_EACH} tasks by {AGENTS} agents at once, ms"),
    ):
        list(agents.map(lambda session: [sign(session, site, f"g{n}") for n in range(TASKS_EACH)], sessions))
    for _ in range(3):
        sessions[0]("open", f"{site}/library/1.html")
        time.sleep(0.5)
        with stopwatch(samples, "Full snapshot of a 17,000-element page, ms"):
            assert "Truth Value Testing" in sessions[0]("text")


def print_table(rows: list[list[str]]) -> None:
    for cells in [rows[0], ["---"] * len(rows[0]), *rows[1:]]:
        print(f"| {' | '.join(cells)} |")
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--browser", default="chromium")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peers", nargs="+", choices=list(CONTENDERS)[1:], default=list(CONTENDERS)[1:])
    options = parser.parse_args()
    samples: dict[str, Samples] = {name: {} for name in ["hermesd", *options.peers]}
    with website() as site:
        # Interleave the tools, so that a slow period on the machine affects them all equally.
        for name in list(samples) * options.rounds:
            with Arena(options.browser) as arena:
                run(CONTENDERS[name], arena, site, samples[name])
    rows = [[options.browser, *samples, "Best peer ÷ hermesd"]]
    for row in samples["hermesd"]:
        ours, *theirs = (median(own[row]) for own in samples.values())
        rows.append([row, *(f"{figure:,.0f}" for figure in [ours, *theirs]), f"{min(theirs) / ours:.1f}"])
    print_table(rows)


if __name__ == "__main__":
    main()
