"""A scripted model behind the Chat Completions API, in a process of its own, so that its CPU is nobody's."""

import json
import multiprocessing
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from multiprocessing.connection import Connection
from typing import Any
from urllib.request import ProxyHandler, build_opener

Json = dict[str, Any]


@dataclass(frozen=True)
class Script:
    """What the model does with one question: these calls, one a step, and then the answer."""

    question: str
    calls: tuple[tuple[str, Json], ...]
    answer: str


def _tracking(order: str, number: str, state: str) -> Script:
    calls = (("query_order", {"order_id": order}), ("query_logistics", {"number": number}))
    return Script(f"Please track order {order}.", calls, f"The parcel of order {order}, number {number}, {state}.")


# Three model calls and two tools each. Every figure in the answers has to pass kefu's check.
TURNS = (
    _tracking("88231", "SF1234567890", "was signed for on 22 June at 14:30"),
    _tracking("ORD20240601", "SF1234567891", "is on its way and due on 1 July"),
    _tracking("70002", "123456", "is on its way and due on 30 June"),
)
# The first result already holds the tracking and the policy's verdict, so neither needs a second lookup.
WHERE = Script("Where is my order 88231?", TURNS[0].calls[:1], TURNS[0].answer)
REFUND = Script(
    "The vacuum from order 88231 no longer docks. I want a refund.",
    (TURNS[0].calls[0], ("apply_refund", {"order_id": "88231", "kind": "quality", "reason": "It no longer docks."})),
    "That is all.",
)


def _next_step(messages: list[Json]) -> Json:
    asked = max(at for at, message in enumerate(messages) if message["role"] == "user")
    script = next(each for each in (*TURNS, WHERE, REFUND) if each.question in str(messages[asked]["content"]))
    done = sum(message["role"] == "tool" for message in messages[asked:])
    if done == len(script.calls):
        return {"role": "assistant", "content": script.answer}
    name, arguments = script.calls[done]
    function = {"name": name, "arguments": json.dumps(arguments)}
    call = {"id": f"call_{uuid.uuid4().hex[:24]}", "type": "function", "function": function}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


def completion(request: bytes) -> Json:
    message, tokens = _next_step(json.loads(request)["messages"]), len(request) // 4
    choice = {"index": 0, "message": message, "finish_reason": "stop" if message["content"] else "tool_calls"}
    usage = {"prompt_tokens": tokens, "completion_tokens": 25, "total_tokens": tokens + 25}
    about = {"id": uuid.uuid4().hex, "object": "chat.completion", "created": 1, "model": "scripted"}
    return about | {"choices": [choice], "usage": usage}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    answered = 0

    def do_POST(self) -> None:
        _Handler.answered += 1
        self._send(completion(self.rfile.read(int(self.headers["Content-Length"]))))

    def do_GET(self) -> None:
        self._send(self.answered)

    def _send(self, value: object) -> None:
        body = json.dumps(value).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        pass


def _serve(parent: Connection) -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
    parent.send(server.server_port)
    server.serve_forever()


@contextmanager
def scripted_server() -> Iterator[str]:
    """The server's base URL."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=_serve, args=(theirs,), daemon=True)
    process.start()
    try:
        yield f"http://127.0.0.1:{ours.recv()}/v1"
    finally:
        process.terminate()
        process.join()


def model_calls(url: str) -> int:
    """How many requests the server has answered so far."""
    with build_opener(ProxyHandler({})).open(url) as response:
        return int(response.read())
