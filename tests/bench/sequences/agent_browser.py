"""agent-browser's sequences. Its `batch` runs several commands in one call, and its `eval` runs code in the page."""

from __future__ import annotations

import shlex

from applications import PASSWORD
from arena import Arena
from contenders import AgentBrowser
from conversation import ShellConversation

from .in_page import LIST_POETRY, SUM_STOCK

LOOK = "snapshot -i"


class Sequences(ShellConversation):
    def __init__(self, arena: Arena) -> None:
        super().__init__(
            arena, "agent-browser", AgentBrowser.program(), AGENT_BROWSER_EXECUTABLE_PATH=str(arena.browser)
        )
        self.instructions = self.execute("agent-browser skills get core")

    def evaluate(self, expression: str) -> str:
        return self.execute(shlex.join(["agent-browser", "eval", expression]))

    def batch(self, *commands: str) -> None:
        self.shell(shlex.join(["agent-browser", "batch", "--bail", *commands]))

    def run(self, function: str) -> None:
        self.shell(f"agent-browser eval --stdin <<'END'\n({function})()\nEND")

    def on(self, verb: str, control: str, text: str = "", index: int = 0) -> str:
        return f"{verb} @{self.ref(control, index)} {text}".strip()

    def sign_in(self, url: str) -> None:
        self.batch(f"open {url}", LOOK)
        fields = [self.on("fill", "Username", "admin"), self.on("fill", "Password", PASSWORD)]
        self.batch(*fields, self.on("click", "Log in"), "wait --load networkidle", LOOK)

    def add_book(self, url: str) -> None:
        self.sign_in(url)
        self.batch(
            self.on("fill", "Title", "Owls"),
            self.on("select", "Genre", "Poetry"),
            self.on("fill", 'textbox "Pub', "2024-05-01"),
            self.on("upload", "Manuscript", f"{self.arena.home}/owls.txt"),
            self.on("click", '(?i)button "Save"'),
        )

    def list_poetry(self, url: str) -> None:
        self.sign_in(url)
        self.run(LIST_POETRY)

    def write_code(self, url: str) -> None:
        self.batch(f"open {url}", "wait 2000", LOOK)
        lines = ['keyboard type "def f(n):"', "press Enter", 'keyboard type "return [n]"']
        self.batch(self.on("focus", "Code"), "press Control+a", *lines)

    def write_bold(self, url: str) -> None:
        self.batch(f"open {url}", "wait --load networkidle", LOOK)
        replace = ["press Control+a", 'keyboard type "New words"', "press Control+a"]
        self.batch(self.on("click", "Letter"), *replace, self.on("click", "Bold"))

    def run_command(self, url: str) -> None:
        self.batch(f"open {url}", LOOK)
        self.batch(self.on("focus", "Terminal"), 'keyboard type "count 5"', "press Enter", "wait 200", "get text body")

    def sum_stock(self, url: str) -> None:
        self.batch(f"open {url}", LOOK)
        self.run(SUM_STOCK)

    def choose(self, url: str) -> None:
        self.batch(f"open {url}", LOOK)
        fruit, colours, town = (self.on("click", "combobox", index=index) for index in range(3))
        apple, red, blue, osaka = (
            f"find role option click --name {name} --exact" for name in "Apple Red Blue Osaka".split()
        )
        self.batch(
            fruit,
            apple,
            colours,
            red,
            colours,
            blue,
            town,
            "find last [type=search] fill Osa",
            "wait --text Osaka",
            osaka,
        )

    def reorder(self, url: str) -> None:
        self.batch(f"open {url}", LOOK)
        self.batch("""drag 'xpath=//*[.="A"]' 'xpath=//*[.="D"]'""")

    def book_seats(self, url: str) -> None:
        self.batch(f"open {url}", "wait --text agree", "wait --load networkidle", LOOK)
        town = [self.on("fill", "combobox .Town", "Lyon"), "find role option click --name Lyon"]
        agree = self.on("click", "LabelText")
        self.batch(self.on("fill", 'textbox "Name', "Ann"), *town, agree, "wait 500", self.on("click", 'button "Book'))

    def run_cell(self, url: str) -> None:
        self.batch(f"open {url}", 'wait --text "Python 3"', LOOK)
        self.batch(self.on("click", "Python 3"), "wait --text Idle", LOOK)
        self.batch("keyboard type 111*111", "press Shift+Enter", "wait --text [1]", "get text [role=main]")
