"""Chrome DevTools MCP's sequences. It fills a form in one call, and runs code only in the page."""

from __future__ import annotations

from typing import Any

from applications import PASSWORD
from arena import Arena
from contenders import DevTools
from conversation import McpConversation

from .in_page import LIST_POETRY, SUM_STOCK


class Sequences(McpConversation):
    def __init__(self, arena: Arena) -> None:
        # These categories have none of the tools that the jobs need.
        unused = [f"--no-category-{name}" for name in ("emulation", "network", "performance")]
        super().__init__(arena, DevTools(arena).start(*unused))

    def evaluate(self, expression: str) -> str:
        return self.server.tool("evaluate_script", function=f"() => {expression}")

    def open(self, url: str, awaited: str = "") -> None:
        self.tool("navigate_page", url=url)
        if awaited:
            # Its result has a snapshot too.
            self.tool("wait_for", text=[awaited])
        else:
            self.tool("take_snapshot")

    def fill(self, **values: str) -> None:
        elements = [{"uid": self.ref(f'box "{name}'), "value": value} for name, value in values.items()]
        self.tool("fill_form", elements=elements)

    def click(self, control: str, index: int = 0, **options: Any) -> None:
        self.tool("click", uid=self.ref(control, index), **options)

    def sign_in(self, url: str) -> None:
        self.open(url)
        self.fill(Username="admin", Password=PASSWORD)
        self.click('button "Log in', includeSnapshot=True)

    def add_book(self, url: str) -> None:
        self.sign_in(url)
        self.fill(Title="Owls", Genre="Poetry", Published="2024-05-01")
        self.tool("upload_file", uid=self.ref('button "Manuscript'), filePaths=[f"{self.arena.home}/owls.txt"])
        self.click('(?i)button "Save"')

    def list_poetry(self, url: str) -> None:
        self.sign_in(url)
        self.tool("evaluate_script", function=LIST_POETRY)

    def write_code(self, url: str) -> None:
        self.open(url)
        self.tool("evaluate_script", function="e=>e.focus()", args=[self.ref("textbox")])
        self.tool("press_key", key="Control+A")
        self.tool("type_text", text="def f(n):\nreturn [n]")

    def write_bold(self, url: str) -> None:
        self.open(url)
        commands = "['selectAll','insertText','selectAll','bold']"
        code = f"e=>{{e.focus();for(let c of{commands})document.execCommand(c,0,'New words')}}"
        self.tool("evaluate_script", function=code, args=[self.ref("generic.*Old words")])

    def run_command(self, url: str) -> None:
        self.open(url)
        self.tool("evaluate_script", function="e=>e.focus()", args=[self.ref("textbox")])
        self.tool("type_text", text="count 5", submitKey="Enter")
        self.tool("evaluate_script", function="()=>document.body.innerText")

    def sum_stock(self, url: str) -> None:
        self.open(url)
        self.tool("evaluate_script", function=SUM_STOCK)

    def choose(self, url: str) -> None:
        self.open(url)
        # Its snapshots do not show the options, and a script takes fewer calls than the keyboard would.
        code = """async()=>{let $=s=>[...document.querySelectorAll(`[role=${s}]`)],\
f=(e,t)=>e.dispatchEvent(new MouseEvent(t,{bubbles:true}));\
for(let[i,n]of[[0,'Apple'],[1,'Red'],[1,'Blue'],[2,'Osaka']]){f($('combobox')[i],i==1?'click':'mousedown');\
if(i>1){let s=$('searchbox').pop();s.value=n;f(s,'input');await new Promise(r=>setTimeout(r,600))}\
f($('option').find(o=>o.innerText==n),'mouseup')}}"""
        self.tool("evaluate_script", function=code)

    def reorder(self, url: str) -> None:
        self.open(url)
        self.tool("drag", from_uid=self.ref('"A"'), to_uid=self.ref('"D"'))

    def book_seats(self, url: str) -> None:
        self.open(url, "agree")
        self.fill(Name="Ann", Town="Lyon")
        self.tool("press_key", key="Enter")
        self.click('^ *uid=\\S+ "I agree')
        self.click('button "Book')

    def run_cell(self, url: str) -> None:
        self.open(url, "Other")
        self.click("Python 3")
        self.tool("wait_for", text=["Idle"])
        self.tool("type_text", text="111*111")
        self.tool("press_key", key="Shift+Enter")
        self.tool("wait_for", text=["[1]"])
