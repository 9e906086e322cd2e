"""Playwright MCP's sequences. Each call is a Playwright script, with the server's echoes and snapshots turned off."""

from __future__ import annotations

from applications import PASSWORD
from arena import Arena
from contenders import Playwright
from conversation import McpConversation

from .in_page import LIST_POETRY, SUM_STOCK

LOOK = "return p.ariaSnapshot()"


def role(kind: str, name: str) -> str:
    return f"p.getByRole({kind!r},{{name:{name!r},exact:true}})"


class Sequences(McpConversation):
    def __init__(self, arena: Arena) -> None:
        super().__init__(arena, Playwright(arena).start("--codegen=none", "--snapshot-mode=none"))

    def evaluate(self, expression: str) -> str:
        return self.server.tool("browser_evaluate", function=f"() => {expression}")

    def run(self, *steps: str) -> None:
        body = ";".join(step if step.startswith("return") else f"await {step}" for step in steps)
        self.tool("browser_run_code_unsafe", code=f"async p=>{{{body}}}")

    def open(self, url: str, *waits: str) -> None:
        self.run(f"p.goto({url!r})", *waits, LOOK)

    def sign_in(self, url: str) -> None:
        self.open(url)
        fields = ["p.getByLabel('Username').fill('admin')", f"p.getByLabel('Password').fill({PASSWORD!r})"]
        self.run(*fields, "p.getByText('Log in').click()", "p.waitForLoadState('networkidle')", LOOK)

    def add_book(self, url: str) -> None:
        self.sign_in(url)
        self.run(
            "p.getByLabel('Title').fill('Owls')",
            "p.getByLabel('Genre').selectOption('Poetry')",
            "p.getByLabel('Published').fill('2024-05-01')",
            f"p.getByLabel('Manuscript').setInputFiles('{self.arena.home}/owls.txt')",
            f"{role('button', 'Save')}.click()",
        )

    def list_poetry(self, url: str) -> None:
        self.sign_in(url)
        self.tool("browser_evaluate", function=LIST_POETRY)

    def write_code(self, url: str) -> None:
        self.open(url, "p.waitForLoadState('networkidle')")
        self.run("p.getByRole('textbox').press('Control+a')", r"p.keyboard.type('def f(n):\nreturn [n]')")

    def write_bold(self, url: str) -> None:
        self.open(url, "p.waitForLoadState('networkidle')")
        select = "p.keyboard.press('Control+a')"
        self.run("p.click('iframe')", select, "p.keyboard.type('New words')", select, "p.getByLabel('Bold').click()")

    def run_command(self, url: str) -> None:
        self.open(url)
        self.run(r"p.getByRole('textbox').type('count 5\n')", "p.waitForTimeout(200)", "return p.innerText('body')")

    def sum_stock(self, url: str) -> None:
        self.open(url)
        self.tool("browser_evaluate", function=SUM_STOCK)

    def choose(self, url: str) -> None:
        self.open(url)
        self.run(
            "return(async()=>{for(let[i,name]of[[0,'Apple'],[1,'Red'],[1,'Blue'],[2,'Osaka']]){"
            "await p.getByRole('combobox').nth(i).click();if(i>1)await p.getByRole('searchbox').last().fill('Osa');"
            "await p.getByRole('option',{name,exact:true}).click()}})()"
        )

    def reorder(self, url: str) -> None:
        self.open(url)
        self.run("p.dragAndDrop('text=A','text=D')")

    def book_seats(self, url: str) -> None:
        self.open(url, "p.getByText('agree').waitFor()", "p.waitForLoadState('networkidle')")
        self.run(
            "p.getByLabel('Name').fill('Ann')",
            f"{role('combobox', 'Town')}.fill('Lyon')",
            "p.getByRole('option').click()",
            "p.getByText('I agree').click()",
            f"{role('button', 'Book')}.click()",
        )

    def run_cell(self, url: str) -> None:
        self.open(url, "p.waitForSelector('text=Python 3')")
        self.run("p.click('text=Python 3')", "p.waitForSelector('text=| Idle')", LOOK)
        self.run(
            "p.getByRole('main').getByRole('textbox').fill('111*111')",
            "p.keyboard.press('Shift+Enter')",
            "p.waitForSelector('text=[1]')",
            "return p.getByRole('main').innerText()",
        )
