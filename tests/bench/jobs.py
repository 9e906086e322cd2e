"""Does ten jobs in real applications with each tool, and prints their calls, tokens and time. No model runs."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from applications import BOOKS, Applications, applications
from arena import Arena
from compare import print_table
from conversation import Conversation
from sequences import agent_browser, devtools, hermesd, playwright

TOOLS: dict[str, Callable[[Arena], Conversation]] = {
    "hermesd, shell": hermesd.InShell,
    "hermesd, MCP": hermesd.OverMcp,
    "hermesd, MCP script set": lambda arena: hermesd.OverMcp(arena, "script"),
    "agent-browser": agent_browser.Sequences,
    "Playwright MCP": playwright.Sequences,
    "DevTools MCP": devtools.Sequences,
}
# How long an application may take to store what the last call sent.
STORE_TIMEOUT_S = 5


@dataclass
class Job:
    # What the agent is told, beside the address. A sequence may use these words before a page has shown them.
    task: str
    url: Callable[[Applications], str]
    is_done: Callable[[Applications, Conversation], bool]


def page(name: str) -> Callable[[Applications], str]:
    return lambda apps: f"{apps.pages}/{name}.html"


def holds(condition: str) -> Callable[[Applications, Conversation], bool]:
    return lambda _, agent: "holds:true" in agent.evaluate(f"'holds:' + ({condition})")


def was_told(*answers: str) -> Callable[[Applications, Conversation], bool]:
    return lambda _, agent: all(answer in agent.calls[-1][1] for answer in answers)


def has_book(apps: Applications, _: Conversation) -> bool:
    query = "select genre, published, manuscript like 'owls%' from library_book where title = 'Owls'"
    return apps.sql(query) == [("poetry", "2024-05-01", 1)]


def has_booking(apps: Applications, _: Conversation) -> bool:
    with suppress(OSError, ValueError):
        return bool(json.loads((apps.folder / "booking.json").read_text()) == ["Ann", 2, "Small", "Lyon", [], None])
    return False


JOBS = {
    "add_book": Job(
        "Django admin: sign in and add Owls, Poetry, 2024-05-01, with a file",
        lambda apps: f"{apps.django}/admin/library/book/add/",
        has_book,
    ),
    "list_poetry": Job(
        "Django admin: sign in and name the poetry among 450 books, on 5 pages",
        lambda apps: f"{apps.django}/admin/library/book/",
        was_told(*(title for title, genre, *_ in BOOKS if genre == "poetry")),
    ),
    "write_code": Job(
        "Monaco: replace the code with two lines",
        page("monaco"),
        holds(r"model() === 'def f(n):\n    return [n]'"),
    ),
    "write_bold": Job(
        "TinyMCE: replace the text with New words, in bold",
        page("tinymce"),
        holds("model() === '<p><strong>New words</strong></p>'"),
    ),
    "run_command": Job("xterm.js: run `count 5` and read its output", page("xterm"), was_told("line 1", "line 5")),
    "sum_stock": Job("AG Grid: add up the stock of 1,000 rows", page("ag-grid"), was_told("2997")),
    "choose": Job(
        "Select2: choose Apple, Red and Blue, and search for Osaka",
        page("select2"),
        holds("model().join() === 'Apple,Red,Blue,Osaka'"),
    ),
    "reorder": Job("SortableJS: drag A to the place of D", page("sortable"), holds("order() === 'BCDAEF'")),
    "book_seats": Job("Streamlit: Book for Ann in Lyon, and agree", lambda apps: apps.streamlit, has_booking),
    "run_cell": Job(
        "JupyterLab: run `111*111` in a new Python 3 notebook",
        lambda apps: f"{apps.jupyter}/lab?token=made-up&reset",
        was_told("12321"),
    ),
}


@dataclass
class Result:
    is_done: bool
    calls: int
    instruction_tokens: int
    argument_tokens: int
    result_tokens: int
    seconds: float


def count_tokens(texts: list[str]) -> list[int]:
    counter = Path(__file__).parent / "count_tokens.mjs"
    return list(json.loads(subprocess.check_output(["node", counter], input=json.dumps(texts), text=True)))


def attempt(tool: str, name: str, apps: Applications, is_verbose: bool) -> Result:
    """Each job starts in a new home with a new browser, and its time includes the browser's start."""
    apps.reset()
    with Arena("chromium") as arena:
        (arena.home / "owls.txt").write_text("Three owls")
        agent, job, is_done = TOOLS[tool](arena), JOBS[name], False
        began = time.monotonic()
        try:
            getattr(agent, name)(job.url(apps))
            seconds = time.monotonic() - began
            while not (is_done := job.is_done(apps, agent)) and time.monotonic() < began + seconds + STORE_TIMEOUT_S:
                time.sleep(0.2)
        except (RuntimeError, LookupError) as error:
            seconds = time.monotonic() - began
            print(f"{tool} failed at {name}: {error}", file=sys.stderr)
    if is_verbose:
        print(
            f"==== {tool}: {name}, done: {is_done}",
            *(f">>> {call}\n{result}" for call, result in agent.calls),
            sep="\n",
        )
    instructions, *counts = count_tokens([agent.instructions, *(text for call in agent.calls for text in call)])
    return Result(is_done, len(agent.calls), instructions, sum(counts[::2]), sum(counts[1::2]), seconds)


def report(results: dict[str, dict[str, Result]]) -> None:
    totals: dict[str, Callable[[Result], float]] = {
        "Jobs done": lambda result: result.is_done,
        "Calls": lambda result: result.calls,
        "Tokens of the tool list or skill, read for each job": lambda result: result.instruction_tokens,
        "Tokens of arguments": lambda result: result.argument_tokens,
        "Tokens of results": lambda result: result.result_tokens,
        "All tokens": lambda result: result.instruction_tokens + result.argument_tokens + result.result_tokens,
        "Seconds": lambda result: result.seconds,
    }
    rows = [
        [label, *(f"{sum(map(figure, own.values())):,.0f}" for own in results.values())]
        for label, figure in totals.items()
    ]
    print_table([["All jobs together", *results], *rows])

    def cell(result: Result) -> str:
        return (
            f"{result.calls}; {result.argument_tokens + result.result_tokens:,}{'' if result.is_done else '; failed'}"
        )

    names = next(iter(results.values()))
    rows = [[JOBS[name].task, *(cell(own[name]) for own in results.values())] for name in names]
    print_table([["Calls; tokens of arguments and results", *results], *rows])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=list(TOOLS))
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--verbose", action="store_true", help="print every call and its result")
    options = parser.parse_args()
    results: dict[str, dict[str, Result]] = {tool: {} for tool in options.tools}
    with applications() as apps:
        for name in options.jobs:
            for tool in options.tools:
                results[tool][name] = attempt(tool, name, apps, options.verbose)
    report(results)


if __name__ == "__main__":
    main()
