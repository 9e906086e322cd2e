"""Compares two of hermesd's timings with their lower bounds: the same browser and flags, driven directly by pipe."""

from __future__ import annotations

import json
import os
import re
import subprocess
import time
from collections import Counter
from statistics import median
from typing import Any

from arena import Arena, about, website
from compare import Samples, print_table, sign, stopwatch
from contenders import Hermesd

ROUNDS = 9
TASKS = 7
# A minimal DOM walk that collects text but no roles, names or refs. It reads `properties` from each element's style.
WALK = """(properties) => {
  const found = [];
  const visit = (node) => {
    if (node.nodeType === 3) found.push(node.data);
    if (node.nodeType !== 1) return;
    const style = getComputedStyle(node);
    if (properties.map((name) => style[name])[0] === 'none') return;
    for (let child = node.firstChild; child; child = child.nextSibling) visit(child);
  };
  visit(document.body);
  return found.join('');
}"""
WALKS = {
    "Its text, reading only `display`": ["display"],
    "Its text, reading the five styles that say whether it shows and invites a click": (
        ["display", "visibility", "opacity", "fontSize", "cursor"]
    ),
}


class BareTab:
    def __init__(self, arena: Arena, flags: list[str]) -> None:
        redirect = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh"]
        command = [*redirect, arena.browser, *flags, f"--user-data-dir={arena.home}/bare"]
        self.browser = subprocess.Popen(command, env=arena.environment, stdin=-1, stdout=-1, bufsize=0)
        self.unread, self.session, self.last_id = b"", {}, 0
        context = self.ask("Target.createBrowserContext")
        self.tab = self.ask("Target.createTarget", url="about:blank", **context)["targetId"]
        self.session = self.ask("Target.attachToTarget", targetId=self.tab, flatten=True)
        self.ask("Page.enable")
        self.ask("Emulation.setDeviceMetricsOverride", width=1280, height=720, deviceScaleFactor=1, mobile=False)

    def send(self, method: str, **params: Any) -> None:
        self.last_id += 1
        message = {"id": self.last_id, "method": method, "params": params, **self.session}
        assert self.browser.stdin
        self.browser.stdin.write(json.dumps(message).encode() + b"\0")

    def until(self, key: str, value: Any) -> Any:
        assert self.browser.stdout
        while True:
            while b"\0" not in self.unread:
                more = os.read(self.browser.stdout.fileno(), 1 << 20)
                assert more, "the browser has exited"
                self.unread += more
            text, self.unread = self.unread.split(b"\0", 1)
            if (message := json.loads(text)).get(key) == value:
                return message

    def ask(self, method: str, **params: Any) -> Any:
        self.send(method, **params)
        return self.until("id", self.last_id)["result"]

    def value(self, expression: str, **params: Any) -> Any:
        return self.ask("Runtime.evaluate", expression=expression, returnByValue=True, **params)["result"].get("value")

    def open(self, url: str) -> None:
        self.send("Page.navigate", url=url)
        self.until("method", "Page.loadEventFired")

    def sign(self, site: str, guest: str) -> None:
        """Does the form task with real input events, but without hermesd's snapshots, checks or waits."""
        self.open(f"{site}/guestbook.html")
        place = self.value("document.forms[0][0].focus(); document.forms[0][1].getBoundingClientRect().toJSON()")
        for key in guest:
            self.send("Input.dispatchKeyEvent", type="keyDown", key=key, text=key)
            self.ask("Input.dispatchKeyEvent", type="keyUp", key=key)
        for kind in ("mouseMoved", "mousePressed", "mouseReleased"):
            button = "none" if kind == "mouseMoved" else "left"
            self.send(
                "Input.dispatchMouseEvent", type=kind, x=place["x"] + 5, y=place["y"] + 5, button=button, clickCount=1
            )
        self.until("id", self.last_id)
        assert f"Signed by {guest}" in self.value("document.body.innerText")


def words_of(pid: int) -> list[str]:
    # Chromium rewrites its /proc command line with spaces between the arguments instead of NULs.
    return re.split(r"\0| (?=--)", about(pid, "cmdline").strip("\0"))


def processor_ms(arena: Arena) -> Counter[str]:
    used: Counter[str] = Counter()
    for pid in arena.processes():
        kind = next((word for word in words_of(pid) if word.startswith("--type=")), about(pid, "comm").strip())
        ticks = about(pid, "stat").rpartition(") ")[2].split()[11:13]
        used[f"`{kind}`"] += sum(map(int, ticks)) * 1000 // os.sysconf("SC_CLK_TCK")
    return used


def main(site: str, ours: Arena, bare: Arena) -> None:
    session, samples = Hermesd(ours).session("one"), Samples()
    sign(session, site, "g0")
    own = next(words for words in map(words_of, ours.processes()) if "--no-startup-window" in words)
    tab = BareTab(bare, [word for word in own[1:] if not word.startswith("--user-data-dir")])
    time.sleep(2)
    before = processor_ms(ours)
    for _ in range(ROUNDS):
        for number in range(TASKS):
            with stopwatch(samples, "The form task by hermesd"):
                sign(session, site, f"g{number}")
        for number in range(TASKS):
            with stopwatch(samples, "Its load, keys and click alone"):
                tab.sign(site, f"g{number}")
            with stopwatch(samples, "Starting `/bin/true` five times"):
                for _ in range(5):
                    subprocess.run("/bin/true", check=True)
    used = processor_ms(ours) - before
    for _ in range(ROUNDS):
        session("open", f"{site}/library/1.html")
        time.sleep(0.5)
        with stopwatch(samples, "The large page's full snapshot by hermesd"):
            session("text")
        for label, properties in WALKS.items():
            tab.open(f"{site}/library/1.html")
            world = tab.ask("Page.createIsolatedWorld", frameId=tab.tab)["executionContextId"]
            time.sleep(0.5)
            with stopwatch(samples, label):
                assert "Truth Value Testing" in tab.value(f"({WALK})({json.dumps(properties)})", contextId=world)
    print_table([["Work", "ms"], *([label, f"{median(times):.0f}"] for label, times in samples.items())])
    rows = ([kind, f"{total / ROUNDS / TASKS:.0f}"] for kind, total in used.most_common(4))
    print_table([["Process", "Processor time for one form task, ms"], *rows])


if __name__ == "__main__":
    with website() as address, Arena("chromium") as first, Arena("chromium") as second:
        main(address, first, second)
