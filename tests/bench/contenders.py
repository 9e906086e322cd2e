"""hermesd and its peers, each driven as its users drive it. A contender creates sessions for one tool."""

from __future__ import annotations

import json
import os
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from arena import Arena

BINARIES = Path(os.environ.get("HERMES_TEST_BIN", Path(__file__).parents[2] / "target/release"))
PEERS = Path(__file__).parent / "node_modules"
PATIENCE_S = 120

# A session is called as ("open", url), ("controls"), ("text"), ("type", ref, text) or ("click", ref), and returns the
# tool's output.
Session = Callable[..., str]


def output(arena: Arena, command: list[Any], **variables: str) -> str:
    environment = arena.environment | variables
    options: dict[str, Any] = {"stdin": subprocess.DEVNULL, "text": True, "timeout": PATIENCE_S}
    return subprocess.check_output(command, env=environment, cwd=arena.home, **options)


class McpServer:
    def __init__(self, arena: Arena, command: list[Any], **variables: str) -> None:
        pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(command, env=arena.environment | variables, cwd=arena.home, text=True, **pipes)
        greeting = self.request(
            "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo={"name": "bench", "version": "0"}
        )
        self.instructions: str = greeting.get("instructions", "")
        self.write(method="notifications/initialized")

    def write(self, **message: Any) -> None:
        print(json.dumps({"jsonrpc": "2.0"} | message), file=self.process.stdin, flush=True)

    def request(self, method: str, **params: Any) -> Any:
        """Sends a request and waits for its reply. Requests never overlap, so they can all use the same id."""
        deadline = threading.Timer(PATIENCE_S, self.process.kill)
        deadline.start()
        self.write(id=0, method=method, params=params)
        try:
            return next(reply for reply in map(json.loads, self.process.stdout or []) if reply.get("id") == 0)["result"]
        finally:
            deadline.cancel()

    def tool(self, name: str, **arguments: Any) -> str:
        result = self.request("tools/call", name=name, arguments=arguments)
        text = "".join(block.get("text", "") for block in result["content"])
        if result.get("isError"):
            raise RuntimeError(text)
        return text


class Contender:
    def __init__(self, arena: Arena) -> None:
        self.arena = arena

    def session(self, name: str) -> Session:
        raise NotImplementedError


class Hermesd(Contender):
    """Runs `hermesctl` for each call. The first call starts the daemon."""

    def __init__(
        self, arena: Arena, security: dict[str, Any] | None = None, limits: dict[str, int] | None = None, **browser: Any
    ) -> None:
        super().__init__(arena)
        settings = {"browser": {"executable_path": str(arena.browser), **browser}, "network": {"resolve_others": False}}
        (arena.home / ".hermes").mkdir()
        (arena.home / ".hermes/config.yaml").write_text(
            json.dumps(settings | {"security": security or {}, "limits": limits or {}})
        )

    def session(self, name: str) -> Session:
        verbs = {"controls": ["snapshot"], "text": ["snapshot", "--full"]}
        return lambda verb, *words: output(
            self.arena, [BINARIES / "hermesctl", *verbs.get(verb, [verb]), *words], HERMES_SESSION=name
        )


class AgentBrowser(Contender):
    """Runs agent-browser's native binary for each call, bypassing its Node.js launcher."""

    @staticmethod
    def program() -> Path:
        program = (
            PEERS / f"agent-browser/bin/agent-browser-linux-{'arm64' if os.uname().machine == 'aarch64' else 'x64'}"
        )
        program.chmod(0o755)
        return program

    def session(self, name: str) -> Session:
        program = self.program()
        variables = {"AGENT_BROWSER_SESSION": name, "AGENT_BROWSER_EXECUTABLE_PATH": str(self.arena.browser)}
        verbs = {
            "open": lambda url: ["open", url],
            "controls": lambda: ["snapshot", "-i"],
            "text": lambda: ["snapshot"],
            "type": lambda ref, text: ["fill", f"@{ref}", text],
            "click": lambda ref: ["click", f"@{ref}"],
        }
        return lambda verb, *words: output(self.arena, [program, *verbs[verb](*words)], **variables)


class Playwright(Contender):
    """Starts an MCP server, and so a browser, for each session."""

    def start(self, *more_flags: str) -> McpServer:
        flags = ["--headless", "--isolated", "--executable-path", self.arena.browser, *more_flags]
        return McpServer(self.arena, [PEERS / ".bin/playwright-mcp", *flags, *["--no-sandbox"] * (os.geteuid() == 0)])

    def session(self, name: str) -> Session:
        return self.drive(self.start())

    @staticmethod
    def drive(server: McpServer) -> Session:
        verbs = {
            "open": lambda url: server.tool("browser_navigate", url=url),
            "controls": lambda: server.tool("browser_snapshot"),
            "text": lambda: server.tool("browser_snapshot"),
            "type": lambda ref, text: server.tool("browser_type", target=ref, text=text),
            "click": lambda ref: server.tool("browser_click", target=ref),
        }
        return lambda verb, *words: verbs[verb](*words)


class SharedPlaywright(Playwright):
    """One server, with an isolated tab for each session. Only one tab is current, so sessions take turns."""

    def __init__(self, arena: Arena) -> None:
        super().__init__(arena)
        self.server, self.turn = self.start(), threading.Lock()
        self.tabs: list[str] = []
        self.current = ""

    def session(self, name: str) -> Session:
        def call(verb: str, *words: str) -> str:
            with self.turn:
                previous, self.current = self.current, name
                if name not in self.tabs:
                    self.tabs.append(name)
                    return self.server.tool("browser_tabs", action="new", isolatedContext=name, url=words[0])
                if previous != name:
                    self.server.tool("browser_tabs", action="select", index=self.tabs.index(name))
                return self.drive(self.server)(verb, *words)

        return call


class DevTools(Contender):
    """Starts an MCP server for each session."""

    def start(self, *more_flags: str) -> McpServer:
        flags = ["--headless", "--isolated", "--no-page-id-routing", "--no-performance-crux", "--no-usage-statistics"]
        command = [PEERS / ".bin/chrome-devtools-mcp", *flags, *more_flags, "--executablePath", self.arena.browser]
        return McpServer(self.arena, command, CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS="1")

    def session(self, name: str) -> Session:
        server = self.start()
        verbs = {
            "open": lambda url: server.tool("navigate_page", url=url),
            "controls": lambda: server.tool("take_snapshot"),
            "text": lambda: server.tool("take_snapshot"),
            "type": lambda ref, text: server.tool("fill", uid=ref, value=text),
            "click": lambda ref: server.tool("click", uid=ref),
        }
        return lambda verb, *words: verbs[verb](*words)


CONTENDERS: dict[str, type[Contender]] = {
    "hermesd": Hermesd,
    "agent-browser": AgentBrowser,
    "playwright-mcp": Playwright,
    "playwright-shared": SharedPlaywright,
    "devtools-mcp": DevTools,
}
