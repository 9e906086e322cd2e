"""Measures how long a key takes to show in the live view. The viewer runs in a second daemon's browser."""

from __future__ import annotations

import json
import time
from statistics import median, quantiles

from arena import Arena, website
from compare import print_table
from contenders import Hermesd

KEYS = 60
PAUSE_S = 0.25
# Each key turns a square in the page's corner black or white, in the same frame as it shows its letter.
TYPED_PAGE = """
const field = Object.assign(document.createElement('input'), { style: 'position:fixed;top:0;left:50px;z-index:9' });
const square = Object.assign(document.createElement('div'), { style: 'position:fixed;inset:0;width:40px;height:40px' });
const paint = () => (square.style.background = field.value.length % 2 ? 'black' : 'white');
square.style.zIndex = 9;
field.oninput = paint;
document.body.append(field, square);
paint();
field.focus();
"""
# The time runs from the key's event in the viewer to the start of the frame that has the changed square.
STOPWATCH = """
window.times = [];
let [pressedAt, wasBlack] = [0, false];
addEventListener('keydown', (event) => (pressedAt = event.timeStamp), true);
const context = picture.getContext('2d');
const draw = context.drawImage.bind(context);
context.drawImage = (...given) => {
  draw(...given);
  const isBlack = context.getImageData(20, 20, 1, 1).data[0] < 128;
  if (isBlack !== wasBlack) requestAnimationFrame(() => times.push(performance.now() - pressedAt));
  wasBlack = isBlack;
};
0
"""


def key_times(url: str, browser: str) -> list[float]:
    with Arena(browser) as agents, Arena("chromium") as persons:
        agent, person = Hermesd(agents).session("agent"), Hermesd(persons).session("person")
        agent("open", url)
        agent("console", TYPED_PAGE)
        person("open", json.loads(agent("--json", "handoff", "Type"))["url"])
        person("click", 'button "Take over"')
        person("wait", "You are in control")
        time.sleep(2)
        person("console", STOPWATCH)
        for _ in range(KEYS):
            for kind in ("keyDown", "keyUp"):
                key = {"type": kind, "key": "a", "code": "KeyA", "windowsVirtualKeyCode": 65}
                person("cdp", "Input.dispatchKeyEvent", json.dumps(key))
                time.sleep(PAUSE_S if kind == "keyDown" else 0)
        times: list[float] = json.loads(person("--json", "console", "times"))["result"]
    if len(times) != KEYS:
        raise RuntimeError(f"{len(times)} of {KEYS} keys showed")
    return times


if __name__ == "__main__":
    rows = [["Page", "Browser", "Median, ms", "95th percentile, ms"]]
    with website() as site:
        for name, path in [("Small form", "guestbook.html"), ("Large page", "library/1.html")]:
            for browser in ("chromium", "chromium-headless-shell"):
                times = key_times(f"{site}/{path}", browser)
                rows.append([name, f"`{browser}`", f"{median(times):.0f}", f"{quantiles(times, n=20)[-1]:.0f}"])
    print_table(rows)
