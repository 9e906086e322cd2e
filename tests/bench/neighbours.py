"""Measures how much slower a session is while another session of its Chromium shows a page that floods the browser."""

from __future__ import annotations

import argparse
import subprocess
import threading
import time
from contextlib import suppress
from statistics import median
from urllib.parse import quote

from arena import Arena, website
from compare import Samples, print_table, sign, stopwatch
from contenders import Hermesd, Session

SECONDS = 6
# Each script runs at every tick of a timer. `n` counts up, and `times` repeats a step.
FLOODS = {
    "Only arithmetic": "times(5e6, Math.random)",
    "Cookies": "times(500, (i) => document.cookie = `c${i}=${n++}`)",
    "Cookie Store API": "times(500, (i) => cookieStore.set(`c${i}`, n++))",
    "Local storage": "times(500, (i) => localStorage[i] = n++)",
    "Local storage, 1 MB values": "localStorage.big = String(n++).repeat(2e5).slice(0, 1e6)",
    "Session storage": "times(500, (i) => sessionStorage.setItem(i, n++))",
    "IndexedDB": "Object.assign(window.o ??= indexedDB.open('d'), {"
    "onupgradeneeded: () => o.result.createObjectStore('s'), onsuccess: () => window.db = o.result});"
    "window.db && times(500, (i) => db.transaction('s', 'readwrite').objectStore('s').put(n++, i))",
    "Console": "times(500, () => console.log(n++, {n}))",
    "Console, 1 MB lines": "console.log('x'.repeat(1e6) + n++)",
    "Uncaught errors": "times(500, () => Promise.reject(new Error(n++)))",
    "Requests": "times(500, () => fetch('dot.gif?' + n++).catch(() => {}))",
    "Requests with 180 cookies": "n || times(180, (i) => document.cookie = `c${i}=${Math.random()}`);"
    "times(100, () => fetch('dot.gif?' + n++).catch(() => {}))",
    "Images": "times(500, () => new Image().src = 'dot.gif?' + n++)",
    "Requests of a worker": "window.w ??= new Worker(URL.createObjectURL(new Blob([`let n = 0; setInterval(() => {"
    "for (let i = 0; i < 500; i++) fetch('${location.origin}/dot.gif?' + n++).catch(() => {}) })`])))",
    "WebSockets": "times(50, () => new WebSocket(`ws://${location.host}/${n++}`))",
    "Frames": "document.body.innerHTML = '<iframe srcdoc=x></iframe>'.repeat(50)",
    "Frames of other sites": "document.body.innerHTML = ''; times(5, () => document.body.insertAdjacentHTML("
    "'beforeend', `<iframe src=//s${n++}.localhost:${location.port}/dot.gif></iframe>`))",
    "Console, in an endless loop": "for (;;) console.log(n++)",
    "Cookies, in an endless loop": "for (;;) document.cookie = `c${n % 500}=${n++}`",
    "History": "times(500, () => history.pushState(0, '', '#' + n++))",
    "Dialogs": "times(500, alert)",
}
PRELUDE = "let n = 0; const times = (count, step) => { for (let i = 0; i < count; i++) step(i) };"


def sign_for_a_while(session: Session, site: str, seconds: float) -> list[float]:
    samples: Samples = {}
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        with stopwatch(samples, "task"):
            sign(session, site, "Ann")
    return samples["task"]


def call_quietly(session: Session, *words: str) -> None:
    with suppress(subprocess.SubprocessError):
        session(*words)


def measure(site: str, script: str, is_in_call: bool) -> list[str]:
    with Arena("chromium") as arena:
        hermesd = Hermesd(arena, dialog_policy="auto_dismiss")
        neighbour, offender = hermesd.session("neighbour"), hermesd.session("offender")
        sign(neighbour, site, "Ann")
        flood = f"{PRELUDE} setTimeout(() => setInterval(() => {{ {script} }}), 4000)"
        offender("open", f"{site}/script.html?{quote(flood)}")
        time.sleep(1)
        usual = median(sign_for_a_while(neighbour, site, 2.8))
        if is_in_call:
            wait = f"new Promise((done) => setTimeout(done, {SECONDS + 1}000))"
            threading.Thread(target=lambda: call_quietly(offender, "console", wait), daemon=True).start()
        try:
            times = sign_for_a_while(neighbour, site, SECONDS)
        except subprocess.SubprocessError:
            return [f"{usual:.0f}", "failed", "", ""]
    return [f"{usual:.0f}", f"{median(times):.0f}", f"{median(times) / usual:.1f}", f"{max(times):.0f}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("floods", nargs="*", default=list(FLOODS))
    parser.add_argument("--in-call", action="store_true", help="keep a call running in the flooding session")
    options = parser.parse_args()
    with website() as address:
        rows = [[name, *measure(address, FLOODS[name], options.in_call)] for name in options.floods]
    print_table([["The other page floods", "Usual task, ms", "Median, ms", "Ratio", "Longest, ms"], *rows])
