"""Loopback stand-ins for Chatwoot and WeChat, written from their source and their documented limits."""

import base64
import hashlib
import hmac
import itertools
import json
import os
import threading
import time
from collections import defaultdict, deque
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import httpx2
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from tests.agent.server.serving import picture, wait_until


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        url, raw = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        service = self.server
        fault = service.faults.popleft() if service.faults else service.outage
        status, body = fault, {}
        if fault in (None, "lose the answer"):
            with service.lock:
                status, body = service.answer(
                    url.path, dict(parse_qsl(url.query)), self.headers, json.loads(raw or "{}")
                )
        if fault == "lose the answer":
            self.close_connection = True
            return
        raw = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(raw)))
        self.end_headers()
        self.wfile.write(raw)

    do_GET = do_POST

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    """`faults` befall the next requests, and `outage` all of them: an HTTP status, or "lose the answer".

    `shown` has what each customer has been sent, as its text and its buttons by label.
    """

    daemon_threads = True
    block_on_close = False

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.kefu = None
        self.faults, self.outage = deque(), None
        self.shown = defaultdict(list)
        self.lock, self.ids = threading.RLock(), itertools.count(1)
        self.client = httpx2.Client(trust_env=False, timeout=30, verify=False, headers={"Connection": "close"})

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        pass

    def texts(self, who=1):
        return [message["text"] for message in self.shown[who]]

    def reply_to(self, act, who=1):
        """Do something as the customer, and return the text of the next message that they get."""
        before = len(self.shown[who])
        act()
        wait_until(lambda: len(self.shown[who]) > before)
        return self.shown[who][before]["text"]

    def ask(self, text, who=1, **options):
        return self.reply_to(lambda: self.write(text, who, **options), who)

    def tap(self, label, who=1, message=-1):
        return self.reply_to(lambda: self.press(self.shown[who][message], label, who), who)


class ChatwootStandIn(StandIn):
    name = "chatwoot"
    acknowledged = 0

    def __init__(self):
        super().__init__()
        self.settings = {"url": self.url, "token": "bot-token", "secret": "bot-secret"}
        self.status, self.notes = defaultdict(lambda: "pending"), defaultdict(list)
        self.kind, self.meta, self.echoes = "WebWidget", {"hmac_verified": False, "sender": {"identifier": None}}, False

    def answer(self, path, query, headers, body):
        if path.startswith("/rails/active_storage/"):
            return 200, picture("PNG")
        if headers.get("api_access_token") != "bot-token":
            return 401, {"error": "Invalid Access Token"}
        if not path.startswith("/api/v1/accounts/7/conversations/"):
            return 401, {"error": "Access to this endpoint is not authorized for bots"}
        who, action = int(path.split("/")[-2]), path.split("/")[-1]
        if action == "toggle_status":
            self.status[who] = body["status"]
        elif body.get("private"):
            self.notes[who].append(body["content"])
        else:
            buttons = {item["title"]: item["value"] for item in body["content_attributes"].get("items", ())}
            event = self.message(who, **body)
            self.shown[who].append({"text": body["content"], "buttons": buttons, "event": event})
            if self.echoes:
                self.deliver(event)
        return 200, {}

    def conversation(self, who):
        state = {"status": self.status[who], "updated_at": time.time(), "meta": self.meta}
        return {"id": who, "channel": f"Channel::{self.kind}", "messages": [{"account_id": 7}], **state}

    def message(self, who, **fields):
        now = datetime.now(UTC).isoformat().replace("+00:00", "Z")
        event = {"event": "message_created", "id": next(self.ids), "created_at": now, "account": {"id": 7}}
        return event | {"message_type": "incoming", "private": False, "conversation": self.conversation(who)} | fields

    def deliver(self, event, *, secret="bot-secret", age=0):
        body, sent_at = json.dumps(event).encode(), str(int(time.time() - age))
        digest = hmac.new(secret.encode(), f"{sent_at}.".encode() + body, "sha256").hexdigest()
        headers = {"X-Chatwoot-Timestamp": sent_at, "X-Chatwoot-Signature": f"sha256={digest}"}
        return self.client.post(f"{self.kefu}/v1/channels/chatwoot", content=body, headers=headers)

    def write(self, text, who=1, *, kind=None, times=1, **fields):
        if kind:
            url = "https://chatwoot.example/rails/active_storage/blobs/redirect/a/b.png"
            fields["attachments"] = [{"file_type": kind, "data_url": url}]
        if self.status[who] == "resolved":
            self.status[who] = "pending"
        event = self.message(who, content=text, **fields)
        for _ in range(times):
            self.deliver(event).raise_for_status()
            self.acknowledged += 1

    def press(self, shown, label, who):
        event = shown["event"]
        pressed = {"submitted_values": [{"title": label, "value": shown["buttons"][label]}]}
        change = {"content_attributes": event["content_attributes"] | pressed, "conversation": self.conversation(who)}
        for _ in range(2):
            self.deliver(event | change | {"event": "message_updated"}).raise_for_status()

    def is_with_staff(self, who=1):
        return self.status[who] == "open"

    def staff_take(self, who=1):
        self.status[who] = "open"

    def staff_finish(self, who=1, *, tell=True):
        self.status[who] = "resolved"
        if tell:
            self.deliver(self.conversation(who) | {"event": "conversation_resolved"}).raise_for_status()


class WeChatStandIn(StandIn):
    name = "wechat"
    KEY = "k" * 42 + "A"

    def __init__(self):
        super().__init__()
        self.settings = {"corp_id": "ww1", "secret": "corp-secret", "token": "tk", "aes_key": self.KEY, "url": self.url}
        self.items, self.state, self.allowance, self.sent_ids = [], defaultdict(int), defaultdict(int), set()
        self.access_token, self.page_size, self.empty_pages = "token-1", 2, 0

    def answer(self, path, query, headers, body):
        path = path.removeprefix("/cgi-bin/")
        if path == "gettoken":
            granted = {"errcode": 0, "access_token": self.access_token, "expires_in": 7200}
            return 200, granted if query["corpsecret"] == "corp-secret" else {"errcode": 40001}
        if query["access_token"] != self.access_token:
            return 200, {"errcode": 42001}
        if path == "media/get":
            return 200, picture()
        return 200, {"errcode": 0} | getattr(self, path.removeprefix("kf/").replace("/", "_"))(body)

    def account_list(self, body):
        return {"account_list": [{"open_kfid": "wk1", "name": "星云客服"}]}

    def sync_msg(self, body):
        start = int(body["cursor"] or 0)
        page = [] if self.empty_pages else self.items[start : start + self.page_size]
        self.empty_pages, end = max(0, self.empty_pages - 1), start + len(page)
        return {"msg_list": page, "next_cursor": str(end), "has_more": int(end < len(self.items))}

    def service_state_get(self, body):
        return {"service_state": self.state[int(body["external_userid"][2:])]}

    def service_state_trans(self, body):
        self.state[int(body["external_userid"][2:])] = body["service_state"]
        return {}

    def send_msg(self, body):
        who, menu = int(body["touser"][2:]), body.get("msgmenu")
        text = menu["head_content"] if menu else body["text"]["content"]
        if len(text.encode()) > (1024 if menu else 2048) or len(body["msgid"]) > 32:
            return {"errcode": 40058}
        if body["msgid"] in self.sent_ids:
            return {"errcode": 95033}
        if self.state[who] > 1 or not self.allowance[who]:
            return {"errcode": 95018 if self.state[who] > 1 else 95001}
        self.allowance[who] -= 1
        self.sent_ids.add(body["msgid"])
        buttons = {item["click"]["content"]: item["click"]["id"] for item in menu["list"]} if menu else {}
        self.shown[who].append({"text": text, "buttons": buttons})
        return {}

    def sealed(self, text, *, token="tk", corp_id="ww1"):
        """The ciphertext, and the query that signs it."""
        key, raw = base64.b64decode(self.KEY + "="), text.encode()
        plain = os.urandom(16) + len(raw).to_bytes(4) + raw + corp_id.encode()
        padding = 32 - len(plain) % 32
        encryptor = Cipher(algorithms.AES(key), modes.CBC(key[:16])).encryptor()
        sealed = base64.b64encode(encryptor.update(plain + bytes([padding]) * padding)).decode()
        query = {"timestamp": str(int(time.time())), "nonce": "12345"}
        signature = hashlib.sha1("".join(sorted([token, *query.values(), sealed])).encode()).hexdigest()
        return sealed, query | {"msg_signature": signature}

    def notify(self, **options):
        fields = {"MsgType": "event", "Event": "kf_msg_or_event", "Token": "ENC1", "OpenKfId": "wk1"}
        xml = "".join(f"<{name}><![CDATA[{value}]]></{name}>" for name, value in fields.items())
        sealed, query = self.sealed(f"<xml>{xml}</xml>", **options)
        body = f"<xml><ToUserName><![CDATA[ww1]]></ToUserName><Encrypt><![CDATA[{sealed}]]></Encrypt></xml>"
        return self.client.post(f"{self.kefu}/v1/channels/wechat", content=body, params=query)

    def add(self, who, kind, content, *, origin=3, age=0):
        item = {"msgid": f"m{next(self.ids)}", "open_kfid": "wk1", "external_userid": f"wm{who}", "origin": origin}
        with self.lock:
            if origin == 3:
                self.allowance[who], self.state[who] = 5, self.state[who] % 4
            self.items.append(item | {"send_time": int(time.time() - age), "msgtype": kind, kind: content})

    def write(self, text, who=1, *, kind=None, times=1, **fields):
        self.add(who, kind or "text", {"media_id": "media-1"} if kind else {"content": text, **fields})
        for _ in range(times):
            self.notify().raise_for_status()

    def press(self, shown, label, who):
        self.write(label, who, menu_id=shown["buttons"][label])

    def is_with_staff(self, who=1):
        return self.state[who] in (2, 3)

    def staff_take(self, who=1):
        self.state[who] = 3

    def staff_finish(self, who=1, *, tell=True):
        self.state[who] = 4
        if tell:
            self.add(who, "event", {"event_type": "session_status_change", "external_userid": f"wm{who}"}, origin=4)
            self.notify().raise_for_status()
