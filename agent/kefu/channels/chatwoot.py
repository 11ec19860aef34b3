"""Chatwoot, as an agent bot. A pending conversation is the bot's, and an open one is with staff."""

import hmac
import json
import logging
import re
import time
from datetime import datetime
from typing import Any

from kefu.channels.http import check_status, client, download
from kefu.channels.protocol import BadSignatureError, Callback, Channel, Inbox, Incoming, Outgoing
from kefu.channels.settings import ChatwootSettings
from kefu_tools.contract.errors import MessageError, UnavailableError
from kefu_tools.contract.event_types import NeverSend

logger = logging.getLogger(__name__)

Payload = dict[str, Any]

_SIGNATURE_SECONDS = 300
_STATUS_EVENTS = ("conversation_opened", "conversation_resolved", "conversation_status_changed", "conversation_updated")
_WITH_STAFF = ("open", "snoozed")
_LONGEST_NOTE = 10_000
_SIGN_OFF = r"--|thanks|thank you|many thanks|(?:best |kind )?regards|best|cheers|sincerely|谢谢|此致"
_SHORT_ANSWER = re.compile(
    rf"(.{{1,20}})\n\s*(?:(?:{_SIGN_OFF})[ ,.!，。！\r]*\n|sent from my |发自我的)", re.IGNORECASE
)


class Chatwoot(Channel):
    """A conversation is named `KIND/ACCOUNT/ID`, where the kind of inbox says which buttons it can show."""

    name = "chatwoot"
    has_staff = True

    def __init__(self, settings: ChatwootSettings) -> None:
        self._url = (settings.url or "").rstrip("/")
        self._headers = {"api_access_token": settings.token.get_secret_value() if settings.token else ""}
        self._secret = settings.secret.get_secret_value().encode() if settings.secret else b""
        self._is_identity_enforced = settings.identity_enforced
        self._has_warned = False

    def receive(self, callback: Callback, inbox: Inbox) -> str:
        self._verify(callback)
        try:
            event = json.loads(callback.body)
            if event["event"] in _STATUS_EVENTS:
                _report_status(event, _conversation_name(event, event), _changed_at(event), inbox)
            elif event["event"] in ("message_created", "message_updated") and not event.get("private"):
                self._read_message(event, inbox)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise MessageError(f"The body is not an event that kefu can read: {type(error).__name__}.") from None
        return "ok"

    def send(self, message: Outgoing) -> None:
        # Chatwoot echoes each message with its attributes, which is how kefu learns that one whose answer was lost
        # did arrive.
        attributes: Payload = {"kefu_id": message.id}
        body = {"content": _literal(message.words), "message_type": "outgoing", "content_attributes": attributes}
        if _can_show_buttons(message):
            attributes["items"] = [{"title": button.label, "value": button.value} for button in message.buttons]
            body |= {"content": _literal(message.text), "content_type": "input_select"}
        self._post(message.conversation, "messages", body)

    def hand_off(self, conversation: str, summary: str) -> None:
        # In a code block the customer's words can be no link or image. Opening comes first, as it is safe to repeat.
        plain = _literal(summary[:_LONGEST_NOTE]).replace("`", "'").replace("mention://", "mention: //")
        self._post(conversation, "toggle_status", {"status": "open"})
        note = {"content": f"```\n{plain}\n```", "message_type": "outgoing", "private": True}
        self._post(conversation, "messages", note)

    def hand_back(self, conversation: str) -> None:
        self._post(conversation, "toggle_status", {"status": "pending"})

    def read_photo(self, photo: str, most_bytes: int) -> bytes:
        """Always from `url`, whichever host the event names."""
        found = re.match(r"https?://[^/]+(?:/[^?#]*?)??(/rails/active_storage/.*)", photo)
        if not found:
            raise MessageError("The photo is not in Chatwoot's own storage.")
        return download(self._url + found[1], most_bytes)

    def check(self) -> str:
        """A bot may not read the profile, but the refusal says whether Chatwoot knows its token."""
        import httpx2

        try:
            response = client().get(f"{self._url}/api/v1/profile", headers=self._headers)
        except httpx2.HTTPError as error:
            raise UnavailableError(f"{self._url} does not answer: {type(error).__name__}.") from None
        if response.is_success:
            raise UnavailableError("chatwoot.token is a person's access token. Use the bot's own.")
        if response.status_code != 401:
            raise UnavailableError(f"{self._url} answers HTTP {response.status_code}. Is that Chatwoot's own address?")
        if "bots" not in response.text:
            raise UnavailableError("Chatwoot does not know chatwoot.token. Copy the bot's access token again.")
        who = "signed identities count" if self._is_identity_enforced else "every contact is a visitor"
        return f"{self._url} knows the bot's token, and {who}"

    def _verify(self, callback: Callback) -> None:
        sent_at = callback.headers.get("x-chatwoot-timestamp", "")
        given = callback.headers.get("x-chatwoot-signature", "")
        expected = hmac.new(self._secret, f"{sent_at}.".encode() + callback.body, "sha256").hexdigest()
        if not hmac.compare_digest(given.encode(), f"sha256={expected}".encode()):
            raise BadSignatureError("X-Chatwoot-Signature is missing, or was not made with chatwoot.secret.")
        if not sent_at.isdecimal() or abs(time.time() - int(sent_at)) > _SIGNATURE_SECONDS:
            raise BadSignatureError("X-Chatwoot-Timestamp is over five minutes from this server's clock.")

    def _read_message(self, event: Payload, inbox: Inbox) -> None:
        conversation, attributes = event["conversation"], event.get("content_attributes") or {}
        name = _conversation_name(event, conversation)
        if event["message_type"] == "outgoing" and "kefu_id" in attributes:
            inbox.mark_sent(str(attributes["kefu_id"]))
        said = _pressed(event, attributes) if event["event"] == "message_updated" else _written(event, attributes)
        if said is None:
            return
        _report_status(conversation, name, said["at"], inbox)
        with_staff = conversation["status"] != "pending"
        inbox.add([Incoming(conversation=name, customer=self._customer(conversation), with_staff=with_staff, **said)])

    def _customer(self, conversation: Payload) -> str | None:
        """Unless an inbox enforces validation, a session that was verified once can then take any identifier."""
        meta = conversation.get("meta") or {}
        identifier = (meta.get("sender") or {}).get("identifier")
        if meta.get("hmac_verified") is not True or not identifier:
            return None
        if self._is_identity_enforced:
            return str(identifier)
        if not self._has_warned:
            self._has_warned = True
            logger.warning("A verified Chatwoot contact is treated as a visitor. See chatwoot.identity_enforced.")
        return None

    def _post(self, conversation: str, action: str, body: Payload) -> None:
        _, account, number = conversation.split("/")
        url = f"{self._url}/api/v1/accounts/{account}/conversations/{number}/{action}"
        response = client().post(url, json=body, headers=self._headers)
        # A 404 that is not JSON is from a proxy or a wrong url, and not about the conversation.
        if response.status_code in (400, 404, 422) and "json" in response.headers.get("content-type", ""):
            raise NeverSend(f"HTTP {response.status_code}")
        check_status(response)


def _conversation_name(event: Payload, conversation: Payload) -> str:
    """Older versions name the account of a status event only in the conversation's last message."""
    account = (event.get("account") or {}).get("id") or event.get("account_id")
    account = account or conversation["messages"][0]["account_id"]
    kind = str(conversation.get("channel") or "").removeprefix("Channel::").replace("/", "")
    return f"{kind}/{int(account)}/{int(conversation['id'])}"


def _report_status(conversation: Payload, name: str, at: float, inbox: Inbox) -> None:
    inbox.set_with_staff(name, conversation["status"] in _WITH_STAFF, at=at)


def _unix_time(moment: str | float | None) -> float:
    if isinstance(moment, str):
        return datetime.fromisoformat(moment.replace(" UTC", "Z")).timestamp()
    return float(moment or time.time())


def _changed_at(conversation: Payload) -> float:
    return _unix_time(conversation.get("updated_at"))


def _written(event: Payload, attributes: Payload) -> Payload | None:
    """None unless it is a customer's message. An out-of-office reply would start a loop."""
    email = attributes.get("email") or {}
    if event["message_type"] != "incoming" or email.get("auto_reply"):
        return None
    # Despite its name, `quoted` is the e-mail without the history that it quotes.
    trimmed = ((email.get(part) or {}).get("quoted") for part in ("text_content", "html_content"))
    text = next(filter(None, trimmed), event.get("content") or "")
    if email and (answer := _SHORT_ANSWER.match(text.strip())):  # Or a signature would make every "yes" unclear.
        text = answer[1].strip()
    photos = [each["data_url"] for each in event.get("attachments") or () if each.get("file_type") == "image"]
    return {
        "id": str(event["id"]),
        "text": text,
        "photos": photos,
        "at": _unix_time(event.get("created_at")),
    }


def _pressed(event: Payload, attributes: Payload) -> Payload | None:
    """The widget reports a button as a change to the bot's own message."""
    if event.get("content_type") != "input_select" or not attributes.get("submitted_values"):
        return None
    value = attributes["submitted_values"][0]["value"]
    labels = [item["title"] for item in attributes.get("items", ()) if item["value"] == value]
    if not labels:
        return None
    return {"id": f"{event['id']}:button", "text": labels[0], "button": value, "at": _changed_at(event["conversation"])}


def _can_show_buttons(message: Outgoing) -> bool:
    """WhatsApp has three short buttons, and sends a pressed one's label as text."""
    kind, buttons = message.conversation.partition("/")[0], message.buttons
    if kind == "Whatsapp":
        return 0 < len(buttons) <= 3 and len(message.text) <= 1024 and all(len(each.label) <= 20 for each in buttons)
    return kind == "WebWidget" and bool(buttons)


def _literal(text: str) -> str:
    """Chatwoot runs an outgoing message as a Liquid template, which could print the contact's or an agent's details."""
    return re.sub(r"\{(?=[{%])", "{ ", text)
