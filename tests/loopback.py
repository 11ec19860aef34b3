"""A scripted OpenAI-compatible server on loopback, for faults that happen on the wire.

    script = [failure(429), completion(calls=[wire_call("query_order", {"order_id": "88231"})]), "Done."]
    with Loopback(script) as server:
        Agent(model="any", settings={"base_url": server.url})

An entry is a string (a plain answer), a dict (the JSON body), a `Response`, or a function from the request's body
to one of those. `respond` answers once the script has run out.
"""

import json
import sys
import threading
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Response:
    """`body` is JSON, or raw bytes. `drip` is the pause between its bytes. `drop` hangs up without an answer."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    drip: float = 0
    drop: bool = False


def wire_call(name, arguments, id="call_1", **extra):
    """A dict of arguments is sent as a JSON string; anything else is sent as it is."""
    written = json.dumps(arguments, ensure_ascii=False) if isinstance(arguments, dict) else arguments
    return {"id": id, "type": "function", "function": {"name": name, "arguments": written}, **extra}


def completion(content=None, *, calls=None, finish_reason=None, **extra):
    message = {"role": "assistant", "content": content, **({"tool_calls": calls} if calls else {}), **extra}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason or ("tool_calls" if calls else "stop")}
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    return {"id": "c1", "object": "chat.completion", "created": 1, "model": "mock", "choices": [choice], "usage": usage}


def responded(*output, status="completed"):
    """An answer of the Responses API. A string is a message, and a dict any other item."""
    usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
    items = [
        {"type": "message", "id": "msg_1", "role": "assistant", "content": [{"type": "output_text", "text": item}]}
        if isinstance(item, str)
        else item
        for item in output
    ]
    return {"id": "resp_1", "object": "response", "model": "mock", "status": status, "output": items, "usage": usage}


def function_call(name, arguments, call_id="call_1"):
    return {"type": "function_call", "id": "fc_1", "call_id": call_id} | wire_call(name, arguments)["function"]


def failure(status, message="Something went wrong.", **headers):
    named = {name.replace("_", "-"): str(value) for name, value in headers.items()}
    return Response({"error": {"message": message, "type": "error"}}, status, named)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        response = self.server.answer(self.path, self.headers, body)
        if self.server.closing.wait(response.delay) or response.drop:
            self.close_connection = True
            return
        raw = response.body if isinstance(response.body, bytes) else json.dumps(response.body).encode()
        self.send_response(response.status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(raw), **response.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        for piece in [bytes([byte]) for byte in raw] if response.drip else [raw]:
            self.wfile.write(piece)
            self.server.closing.wait(response.drip)

    def log_message(self, *_):
        pass


class Loopback(ThreadingHTTPServer):
    """`requests`, `headers` and `paths` record what arrived, in order."""

    request_queue_size = 2048

    def __init__(self, script=(), *, respond=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script = deque(script)
        self.respond = respond or failure(400, "The loopback script has run out.")
        self.requests, self.headers, self.paths = [], [], []
        self.closing = threading.Event()
        self._lock = threading.Lock()

    def answer(self, path, headers, body):
        with self._lock:
            self.requests.append(body)
            self.headers.append(headers)
            self.paths.append(path)
            entry = self.script.popleft() if self.script else self.respond
        entry = entry(body) if callable(entry) else entry
        entry = completion(entry) if isinstance(entry, str) else entry
        return entry if isinstance(entry, Response) else Response(entry)

    def handle_error(self, request, client_address):
        # A client that gives up waiting is what many tests are about.
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()
