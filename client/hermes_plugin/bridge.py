"""Runs hermesctl, once for each call, in a session that belongs to one task of this process."""

from __future__ import annotations

import hashlib
import json
import os
import re
import subprocess
import time
import uuid
from collections.abc import Callable
from typing import Any

Result = dict[str, Any]

DEADLINE_S = 600
CLEANUP_DEADLINE_S = 20
# Extra time beyond the deadline, so that a daemon can start and can report a missed deadline itself.
GRACE_S = 20
INTERRUPT_POLL_S = 0.1
# The only variables passed to hermesctl. Hermes's environment holds every key from .env, but a daemon that we start
# should read the keys from the file, so that it notices when they change.
INHERITED = re.compile(
    r"PATH|HOME|USER|LANG|LC_.*|TZ|TMPDIR|XDG_.*|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|SSL_CERT_.*|HERMESD_.*"
    r"|(?i:(?:https?|all|no)_proxy)"
)


class Bridge:
    def __init__(
        self, program: str, environment: dict[str, str], configured_browser: str, is_interrupted: Callable[[], bool]
    ) -> None:
        self.program = program
        self.environment = environment
        self.is_interrupted = is_interrupted
        # Makes session names unique, because process ids repeat across containers and task ids repeat across processes.
        self.token = uuid.uuid4().hex[:12]
        self.configured_browser = configured_browser
        # Maps each session that may be open to the URL of the browser that it was last connected to.
        self.sessions: dict[str, str] = {}

    def call(self, task: str, tool: str, arguments: Result, browser: str) -> Result:
        session = self.session_of(task)
        if tool.startswith("browser_") and self.sessions.setdefault(session, self.configured_browser) != browser:
            moved = self.point_at(session, browser)
            if not moved["success"]:
                return moved
        return self.request(session, tool, arguments)

    def end_turn(self, task: str) -> None:
        session = self.session_of(task)
        if session not in self.sessions:
            return
        ended = self.run(["--session", session, "end-turn"])
        # A session that is headed or handed off to a person stays open, and is closed when Hermes exits.
        if ended.get("closed") or not ended.get("notes"):
            self.forget(session)

    def close_all(self) -> None:
        # A forked child inherits its parent's list, so close only the sessions named with this process's id.
        for session in [name for name in list(self.sessions) if name.startswith(self.prefix())]:
            self.run(["--session", session, "close"])
            self.forget(session)

    def offers(self, tool: str) -> bool:
        return tool in self.run(["call", "offered"]).get("tools", [])

    def describe(self) -> str:
        try:
            outputs = [self.start([verb]).communicate(timeout=CLEANUP_DEADLINE_S)[0] for verb in ("status", "sessions")]
        except (OSError, subprocess.TimeoutExpired) as error:
            return f"hermesctl failed: {error}"
        return "".join(outputs) or "hermesd is not running. The next web or browser call starts it."

    def prefix(self) -> str:
        return f"hermes-{os.getpid()}-{self.token}-"

    def session_of(self, task: str) -> str:
        is_plain = re.fullmatch(r"[\w.:-]{1,100}", task)
        return self.prefix() + (task if is_plain else "#" + hashlib.sha256(ascii(task).encode()).hexdigest())

    def point_at(self, session: str, browser: str) -> Result:
        if browser and browser != self.configured_browser:
            moved = self.request(session, "connect_browser", {"url": browser})
        else:
            moved = self.request(session, "disconnect_browser", {})
        if moved["success"]:
            self.sessions[session] = browser
        return moved

    def forget(self, session: str) -> None:
        if self.sessions.pop(session, "") not in ("", self.configured_browser):
            self.run(["--session", session, "browser", "disconnect"])

    def request(self, session: str, name: str, arguments: Result) -> Result:
        return self.run(["--session", session, "call", name, "-"], json.dumps(arguments))

    def run(self, words: list[str], arguments: str | None = None) -> Result:
        """Only a call with arguments is a task's own, and ends when the user interrupts that."""
        is_call = arguments is not None
        deadline_s = DEADLINE_S if is_call else CLEANUP_DEADLINE_S
        try:
            child = self.start(["--json", "--deadline", str(deadline_s), *words], arguments or "")
        except OSError as error:
            return failure("no_daemon", f"hermesctl cannot be run: {error}. Run `hermesctl integrate hermes` again.")
        give_up = time.monotonic() + deadline_s + GRACE_S
        with child:
            try:
                while time.monotonic() < give_up:
                    try:
                        output = child.communicate(timeout=INTERRUPT_POLL_S)[0]
                    except subprocess.TimeoutExpired:
                        if is_call and self.is_interrupted():
                            return failure("cancelled", "The call was interrupted, and may have been done in part.")
                    else:
                        result: Result = json.loads(output)
                        return result
            except ValueError:
                return failure("internal", f"hermesctl ended with status {child.returncode} and no result. Try again.")
            finally:
                # Killing hermesctl also cancels its call, because the daemon sees the client disconnect.
                child.kill()
        return failure("timeout", "hermesctl did not answer. Check `hermesctl status`.")

    def start(self, words: list[str], stdin: str = "") -> subprocess.Popen[str]:
        inherited = {name: value for name, value in os.environ.items() if INHERITED.fullmatch(name)}
        # Stdin is an in-memory file, because `communicate` stops writing to a pipe after its first timeout.
        with open(os.memfd_create("arguments"), "w+", encoding="utf-8") as source:
            source.write(stdin)
            source.seek(0)
            return subprocess.Popen(
                [self.program, *words],
                env=inherited | self.environment,
                stdin=source,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                encoding="utf-8",
            )


def failure(code: str, error: str) -> Result:
    return {"success": False, "error": error, "code": code}
