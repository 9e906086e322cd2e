"""Puts hermesd's tools in place of Hermes's own, under the same names and in the same toolsets."""

from __future__ import annotations

import atexit
import base64
import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from .bridge import Result
from .homes import Bridges


class Host(Protocol):
    """The part of Hermes's plugin context that we use."""

    def register_tool(self, **details: Any) -> None: ...
    def register_hook(self, hook_name: str, callback: Callable[..., None]) -> None: ...
    def register_command(self, name: str, handler: Callable[[str], str], description: str = "") -> None: ...


def register(ctx: Host) -> None:
    bridges = Bridges(json.loads(Path(__file__).with_name("install.json").read_text()))
    for tool in bridges.current().run(["tools"])["tools"]:
        name = tool["schema"]["name"]
        ctx.register_tool(
            name=name,
            toolset=name if name == "x_search" else name.split("_")[0],
            schema=tool["schema"],
            handler=handler_for(bridges, name),
            check_fn=None if tool["always_offered"] else lambda name=name: bridges.current().offers(name),
            emoji="🌐",
            override=True,
        )

    def end_turn(task_id: str = "", **_: Any) -> None:
        # Hermes passes no task id when it is shutting down. `close_all` closes the sessions in that case.
        if task_id:
            for bridge in bridges.all():
                bridge.end_turn(task_id)

    ctx.register_hook("on_session_end", end_turn)
    ctx.register_command("hermesd", lambda _: bridges.current().describe(), "Show hermesd's state and sessions")
    atexit.register(bridges.close_all)


def handler_for(bridges: Bridges, tool: str) -> Callable[..., str | Result]:
    def handle(arguments: Result, task_id: str | None = None, **_: Any) -> str | Result:
        # A plugin cannot take over Hermes's `/browser` command, but `/browser connect` stores its URL in this variable.
        browser = os.environ.get("BROWSER_CDP_URL", "").strip()
        result = bridges.current().call(task_id or "default", tool, arguments, browser)
        text = json.dumps(result, ensure_ascii=False)
        pictures = [path for step in [result, *result.get("results", [])] if (path := picture_of(step))]
        if not pictures:
            return text
        content = [{"type": "text", "text": text}, *map(image_part, pictures)]
        return {"_multimodal": True, "content": content, "text_summary": text}

    return handle


def picture_of(result: Result) -> str | None:
    """The file of the image that the model should see with this result."""
    return result.get("screenshot_path" if result.get("unanalysed") else "image_path")


def image_part(path: str) -> Result:
    encoded = base64.b64encode(Path(path).read_bytes()).decode()
    return {"type": "image_url", "image_url": {"url": f"data:image/png;base64,{encoded}"}}
