"""A stand-in for a Selenium Grid, light enough to hold thousands of sessions.

Its first session is relayed to a real Chromium. Later ones are answered from a recording of that, so the daemon reads
messages of real sizes while no browser runs.
"""

from __future__ import annotations

import asyncio
import base64
import hashlib
import itertools
import json
import re
import threading
from asyncio import StreamReader, StreamWriter
from collections import defaultdict
from contextlib import suppress
from typing import Any

WEBSOCKET_GUID = b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
PING = 9
# An event is replayed after the last of these commands that was sent before it.
TRIGGERS = ("Target.attachToTarget", "Runtime.enable", "Page.navigate")
Message = dict[str, Any]


async def read_frame(reader: StreamReader) -> tuple[bytes, Message]:
    """Returns the frame as it came, and its message. Pings are skipped, since any answer shows that we are alive."""
    head = await reader.readexactly(2)
    size = await reader.readexactly({126: 2, 127: 8}.get(head[1] & 127, 0))
    mask = await reader.readexactly(4 if head[1] & 128 else 0)
    data = await reader.readexactly(length := int.from_bytes(size) if size else head[1] & 127)
    if head[0] & 15 == PING:
        return await read_frame(reader)
    text = (int.from_bytes(data) ^ int.from_bytes((mask * length)[:length])).to_bytes(length)
    return head + size + mask + data, json.loads(text)


def frame(message: Message) -> bytes:
    text = json.dumps(message).encode()
    return b"\x81\x7f" + len(text).to_bytes(8) + text


def key_of(command: Message) -> str:
    """The method, with the function of the page script that it calls or the start of its expression."""
    params = command["params"]
    return f"{command['method']} {params.get('arguments', [''])[0]} {params.get('expression', '')[:20]}"


class ReplayGrid:
    def __init__(self, browser_port: int, browser_path: str) -> None:
        self.browser = browser_port, browser_path
        self.numbers = itertools.count()
        self.replies: dict[str, Message] = {}
        self.events: dict[str, list[bytes]] = defaultdict(list)
        # asyncio keeps only weak references to tasks.
        self.serving: list[object] = []
        loop = asyncio.new_event_loop()
        server = loop.run_until_complete(asyncio.start_server(self.serve, "127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        threading.Thread(target=loop.run_forever, daemon=True).start()

    async def serve(self, reader: StreamReader, writer: StreamWriter) -> None:
        self.serving.append(asyncio.current_task())
        with suppress(EOFError, ValueError, ConnectionError):
            while b"/se/cdp" not in (head := await reader.readuntil(b"\r\n\r\n")):
                await reader.readexactly(int(header(head, b"content-length") or 0))
                created = (
                    {"sessionId": str(next(self.numbers)), "capabilities": {"se:cdp": "ws://unused"}}
                    if head.startswith(b"POST")
                    else {"nodes": []}
                )
                body = json.dumps({"value": created}).encode()
                writer.write(b"HTTP/1.1 200 OK\r\ncontent-length: %d\r\n\r\n%s" % (len(body), body))
            await (self.record if b"/session/0/" in head else self.replay)(head, reader, writer)
        writer.close()

    async def record(self, head: bytes, reader: StreamReader, writer: StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.browser[0])
        far_writer.write(head.replace(b"/session/0/se/cdp", self.browser[1].encode()))
        writer.write(await far_reader.readuntil(b"\r\n\r\n"))
        keys: dict[int, str] = {}
        triggers = [""]

        async def carry_commands() -> None:
            while True:
                raw, command = await read_frame(reader)
                keys[command["id"]] = key_of(command)
                triggers.extend({command["method"]}.intersection(TRIGGERS))
                far_writer.write(raw)

        async def carry_answers() -> None:
            while True:
                raw, message = await read_frame(far_reader)
                if "id" in message:
                    self.replies[keys[message["id"]]] = message
                else:
                    self.events[triggers[-1]].append(raw)
                writer.write(raw)

        await asyncio.gather(carry_commands(), carry_answers())

    async def replay(self, head: bytes, reader: StreamReader, writer: StreamWriter) -> None:
        proof = base64.b64encode(hashlib.sha1(header(head, b"sec-websocket-key") + WEBSOCKET_GUID).digest())
        writer.write(b"HTTP/1.1 101 OK\r\nupgrade: websocket\r\nconnection: upgrade\r\n")
        writer.write(b"sec-websocket-accept: %s\r\n\r\n" % proof)
        while True:
            _, command = await read_frame(reader)
            reply = self.replies.get(key_of(command), {"result": {}}) | {"id": command["id"]}
            writer.writelines([*self.events.get(command["method"], []), frame(reply)])


def header(head: bytes, name: bytes) -> bytes:
    found = re.search(rb"(?im)^%s: *(\S+)" % name, head)
    return found[1] if found else b""
