"""One agent's use of one tool for one job. It keeps every text that the model would write or read."""

from __future__ import annotations

import json
import re
import subprocess
from pathlib import Path
from typing import Any

from arena import Arena
from contenders import PATIENCE_S, McpServer


class Conversation:
    def __init__(self, arena: Arena) -> None:
        self.arena = arena
        # The tool list or skill file, which the model reads before its first call.
        self.instructions = ""
        self.calls: list[tuple[str, str]] = []

    def evaluate(self, expression: str) -> str:
        """Reads the page's own state for the judge, which is no part of the conversation."""
        raise NotImplementedError

    def ref(self, pattern: str, index: int = 0) -> str:
        """The ref on a matching line of the latest result that has one, so only a ref that was shown can be used."""
        for _, result in reversed(self.calls):
            lines = [line for line in result.splitlines() if re.search(pattern, line)]
            if refs := re.findall(r"(?:ref|uid)=(\w+)", "\n".join(lines)):
                return str(refs[index])
        raise LookupError(f"nothing like {pattern} was shown")


class ShellConversation(Conversation):
    """Each call is one shell command, which may chain several of the tool's."""

    def __init__(self, arena: Arena, name: str, program: Path, **variables: str) -> None:
        super().__init__(arena)
        (arena.home / "bin").mkdir()
        (arena.home / "bin" / name).symlink_to(program.resolve())
        self.environment = arena.environment | variables | {"PATH": f"{arena.home}/bin:{arena.environment['PATH']}"}

    def execute(self, command: str) -> str:
        streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        run = subprocess.run(
            command, shell=True, env=self.environment, cwd=self.arena.home, text=True, timeout=PATIENCE_S, **streams
        )
        if run.returncode:
            raise RuntimeError(f"{command}\n{run.stdout}")
        return str(run.stdout)

    def shell(self, command: str) -> None:
        self.calls.append((command, self.execute(command)))


class McpConversation(Conversation):
    def __init__(self, arena: Arena, server: McpServer) -> None:
        super().__init__(arena)
        self.server = server
        # Hosts pass these keys to the model, and keep the rest, such as annotations, to themselves.
        keys = ("name", "description", "inputSchema")
        tools = [{key: tool[key] for key in keys} for tool in server.request("tools/list")["tools"]]
        self.instructions = server.instructions + compact(tools)

    def tool(self, name: str, **arguments: Any) -> None:
        self.calls.append((name + compact(arguments), self.server.tool(name, **arguments)))


def compact(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
