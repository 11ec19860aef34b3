"""A running app, and requests to it as a customer or as staff."""

import json
import threading
import time
from io import BytesIO

import httpx2
import uvicorn
from PIL import Image

from kefu.server.app import create_app
from kefu.server.tokens import sign_token, signing_secret
from kefu.testing import call

MESSAGES = "/v1/threads/t1/messages"
STREAM = {"Accept": "text/event-stream"}
REFUND = call("apply_refund", order_id="88231", kind="quality", reason="It no longer docks")
LARGE_REFUND = call("apply_refund", order_id="70004", kind="quality", reason="The screen is broken")


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def events(response):
    """The name and data of each server-sent event."""
    blocks = [block.split("\n") for block in response.text.split("\n\n") if block.startswith("event:")]
    return [(name.removeprefix("event: "), json.loads(data.removeprefix("data: "))) for name, data in blocks]


def picture(kind="JPEG", size=(60, 40), mode="RGB", **options):
    written = BytesIO()
    Image.new(mode, size).save(written, kind, **options)
    return written.getvalue()


class Gate:
    """A script's entry that holds its model call until the test opens it."""

    def __init__(self, output):
        self.output = output
        self.reached, self.opened = threading.Event(), threading.Event()

    def __call__(self, _messages):
        self.reached.set()
        assert self.opened.wait(60)
        return self.output


class Site:
    def __init__(self, agent, demo=False):
        self.agent = agent
        self.secret = signing_secret(agent.home)
        self.server = uvicorn.Server(uvicorn.Config(create_app(agent, demo=demo), port=0, log_config=None, ws="none"))
        self.thread = threading.Thread(target=self.server.run)

    def __enter__(self):
        self.thread.start()
        wait_until(lambda: self.server.started)
        self.url = f"http://127.0.0.1:{self.server.servers[0].sockets[0].getsockname()[1]}"
        self.clients = []
        self.anyone = self.client()
        self.customer = self.client(self.token("c1001"))
        self.staff = self.client(self.token("lin", role="staff"))
        return self

    def __exit__(self, *_):
        for client in self.clients:
            client.close()
        self.server.should_exit = True
        self.thread.join()

    def token(self, subject, **options):
        return sign_token(self.secret, subject, **options)

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.clients.append(
            httpx2.Client(base_url=self.url, headers=headers, timeout=60, verify=False, trust_env=False)
        )
        return self.clients[-1]

    def say(self, text, **fields):
        return self.customer.post(MESSAGES, json={"text": text, **fields})

    def answer(self, reply, verb):
        return self.customer.post(f"/v1/threads/t1/pending/{reply['pending']['id']}/{verb}")

    def conversation(self):
        return self.customer.get(MESSAGES).raise_for_status().json()

    def ticket(self):
        """The address of the one ticket that waits."""
        wait_until(self.agent.desk.waiting)
        [ticket] = self.agent.desk.waiting()
        return f"/v1/staff/tickets/{ticket.id}"
