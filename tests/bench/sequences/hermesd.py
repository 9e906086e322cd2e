"""hermesd's sequences, which are the same in a shell and over MCP."""

from __future__ import annotations

import json
import shlex

from applications import PASSWORD
from arena import Arena
from contenders import BINARIES, Hermesd, McpServer
from conversation import Conversation, McpConversation, ShellConversation


class Sequences(Conversation):
    def open(self, url: str) -> None:
        raise NotImplementedError

    def script(self, code: str, snapshot: bool = False) -> None:
        raise NotImplementedError

    def type(self, control: str, text: str | dict[str, list[str]], index: int = 0) -> str:
        return f"await tools.type({self.ref(control, index)!r},{text!r});"

    def click(self, control: str) -> str:
        return f"await tools.click({self.ref(control)!r});"

    def sign_in(self, url: str) -> None:
        self.open(url)
        steps = self.type("Username", "admin") + self.type("Password", PASSWORD) + self.click('button "Log in')
        self.script(steps, snapshot=True)

    def add_book(self, url: str) -> None:
        self.sign_in(url)
        fields = self.type("Title", "Owls") + self.type("Genre", "Poetry") + self.type('textbox "Pub', "2024-05-01")
        upload = f"await tools.upload({self.ref('Manuscript')!r},['{self.arena.home}/owls.txt']);"
        self.script(fields + upload + self.click('button "Save"'))

    def list_poetry(self, url: str) -> None:
        self.sign_in(url)
        self.script(
            """let r=[];for(let p=1;p<6;p++){if(p>1)await tools.click(`link "${p}"`);"""
            "r.push(...await tools.rows('main >> table'))}return r.filter(b=>b.GENRE=='Poetry').map(b=>b.TITLE)"
        )

    def write_code(self, url: str) -> None:
        self.open(url)
        self.script(self.type("Code", "def f(n):\n    return [n]"))

    def write_bold(self, url: str) -> None:
        self.open(url)
        self.script(self.type("textbox", "New words") + "await tools.press('Control+A');" + self.click("Bold"))

    def run_command(self, url: str) -> None:
        self.open(url)
        self.script(self.type("Terminal", "count 5") + "await tools.press('Enter')", snapshot=True)

    def sum_stock(self, url: str) -> None:
        self.open(url)
        self.script("return(await tools.rows('grid')).reduce((a,r)=>a+ +r.Stock,0)")

    def choose(self, url: str) -> None:
        self.open(url)
        colours = self.type("Colours", {"options": ["Red", "Blue"]})
        self.script(self.type("combobox", "Apple") + colours + self.type("Town", "Osaka"))

    def reorder(self, url: str) -> None:
        self.open(url)
        self.script("await tools.drag('text=A','D')")

    def book_seats(self, url: str) -> None:
        self.script(f"await tools.open({url!r});await tools.wait('agree')", snapshot=True)
        fields = self.type("Name", "Ann") + self.type("Town", "Lyon")
        # Streamlit draws each kind of control as its code arrives, so the snapshot may have come before the button.
        self.script(fields + self.click("I agree") + """await tools.click('button "Book"')""")

    def run_cell(self, url: str) -> None:
        self.script(f"await tools.open({url!r});await tools.wait('Python 3')", snapshot=True)
        self.script(self.click("Python 3") + "await tools.wait('Idle')", snapshot=True)
        self.script(
            self.type("textbox", "111*111") + "await tools.press('Shift+Enter');await tools.wait('[1]');"
            "return tools.read('main')"
        )


class InShell(Sequences, ShellConversation):
    def __init__(self, arena: Arena) -> None:
        Hermesd(arena)
        super().__init__(arena, "hermesctl", BINARIES / "hermesctl")
        self.instructions = self.execute("hermesctl skill")

    def open(self, url: str) -> None:
        self.shell(f"hermesctl open {shlex.quote(url)}")

    def script(self, code: str, snapshot: bool = False) -> None:
        self.shell(f"hermesctl script -{' --snapshot' * snapshot} <<'END'\n{code}\nEND")

    def evaluate(self, expression: str) -> str:
        return self.execute(shlex.join(["hermesctl", "script", "--code", evaluation(expression)]))


class OverMcp(Sequences, McpConversation):
    def __init__(self, arena: Arena, tools: str = "all") -> None:
        Hermesd(arena)
        super().__init__(arena, McpServer(arena, [BINARIES / "hermesctl", "mcp", "--tools", tools]))

    def open(self, url: str) -> None:
        self.tool("browser_navigate", url=url)

    def script(self, code: str, snapshot: bool = False) -> None:
        self.tool("browser_script", code=code, **({"snapshot": True} if snapshot else {}))

    def evaluate(self, expression: str) -> str:
        return self.server.tool("browser_script", code=evaluation(expression))


def evaluation(expression: str) -> str:
    return f"return tools.console({json.dumps({'expression': expression})})"
