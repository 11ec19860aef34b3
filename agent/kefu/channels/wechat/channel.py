"""WeChat Customer Service as a channel. A callback only says that there is news, which is then pulled by a cursor."""

import logging
import time
from collections.abc import Mapping
from typing import Any

from kefu.channels.protocol import Callback, Channel, Inbox, Incoming, Outgoing
from kefu.channels.settings import WeChatSettings
from kefu.channels.wechat.api import Api, WeChatError
from kefu.channels.wechat.crypto import CallbackCipher, xml_field
from kefu.channels.wechat.messages import bodies_of
from kefu_tools.contract.errors import UnavailableError
from kefu_tools.contract.event_types import NeverSend, RetryLater

logger = logging.getLogger(__name__)

Item = dict[str, Any]

_FROM_CUSTOMER = 3
_UNHANDLED, _WITH_AGENT, _QUEUED, _WITH_STAFF, _ENDED = range(5)
_CALLBACK_TOKEN_SECONDS = 540
# An account's first pull goes back three days, to messages that staff have long since answered.
_FIRST_PULL_SECONDS = 600
_ALREADY_SENT = 95033
_NO_SUCH_ACCOUNT = (95000, 95004)
# A bad recipient, or a bad or empty message. Others pass, such as the limit of five messages or a session with staff.
_HOPELESS = (*_NO_SUCH_ACCOUNT, 40003, 40058, 40096, 44004, 45002)
_ADVICE = {
    40001: "wechat.secret is wrong",
    40013: "wechat.corp_id is wrong",
    60020: "this server's IP address is not among the app's trusted ones",
    95017: "the API is not switched on for Customer Service",
}


class WeChat(Channel):
    """A conversation is named `OPEN_KFID/EXTERNAL_USERID`. The stored state has each account's cursor."""

    name = "wechat"
    has_staff = True
    pull_seconds = 300

    def __init__(self, settings: WeChatSettings) -> None:
        token, key = (each.get_secret_value() if each else "" for each in (settings.token, settings.aes_key))
        self._cipher = CallbackCipher(settings.corp_id or "", token, key)
        self._api = Api(settings)

    def receive(self, callback: Callback, inbox: Inbox) -> str:
        if callback.method == "GET":  # WeChat is verifying the URL. A plus sign that was not escaped is a space by now.
            return self._cipher.open(callback.query, callback.query.get("echostr", "").replace(" ", "+"))
        xml = self._cipher.open(callback.query, xml_field(callback.body.decode(errors="replace"), "Encrypt"))
        if xml_field(xml, "Event") == "kf_msg_or_event" and (account := xml_field(xml, "OpenKfId")):
            inbox.pull_later({"account": account, "token": xml_field(xml, "Token"), "at": time.time()})
        return "success"

    def pull(self, hint: Mapping[str, Any], inbox: Inbox) -> None:
        state = inbox.state()
        if hint:
            state.setdefault(hint["account"], {"cursor": "", "since": hint["at"] - _FIRST_PULL_SECONDS})
        is_fresh = bool(hint) and time.time() - hint["at"] < _CALLBACK_TOKEN_SECONDS
        if hint and not is_fresh and hint["at"] < state[hint["account"]].get("pulled_at", 0):
            return  # Callbacks pile up in an outage, and WeChat allows few pulls without a fresh token.
        for account in [hint["account"]] if hint else list(state):
            try:
                self._pull_account(account, {"token": hint["token"]} if is_fresh else {}, state, inbox)
            except WeChatError as error:
                if error.code not in _NO_SUCH_ACCOUNT:
                    raise
                del state[account]
                inbox.add([], state=state)

    def send(self, message: Outgoing) -> None:
        account, user = message.conversation.split("/")
        for number, body in enumerate(bodies_of(message)):
            try:
                self._api.call("kf/send_msg", open_kfid=account, touser=user, msgid=f"{message.id}-{number}", **body)
            except WeChatError as error:
                if error.code in _HOPELESS:
                    raise NeverSend(error.cause) from None
                if error.code != _ALREADY_SENT:
                    raise

    def hand_off(self, conversation: str, summary: str) -> None:
        """WeChat has no private notes. Its staff see the conversation, and the ticket in kefu has the facts."""
        if self._session_state(conversation) not in (_QUEUED, _WITH_STAFF):
            self._move(conversation, _QUEUED)

    def hand_back(self, conversation: str) -> None:
        """A session cannot return to the agent. Once it has ended, the customer's next message begins a new one."""
        if self._session_state(conversation) in (_QUEUED, _WITH_STAFF):
            self._move(conversation, _ENDED)

    def read_photo(self, photo: str, most_bytes: int) -> bytes:
        return self._api.media(photo, most_bytes)

    def check(self) -> str:
        import httpx2

        try:
            accounts = self._api.call("kf/account/list", offset=0, limit=100).get("account_list", [])
        except WeChatError as error:
            raise UnavailableError(f"{error.cause}: {_ADVICE.get(error.code, 'see its list of codes')}.") from None
        except RetryLater as error:
            raise UnavailableError(f"WeChat cannot be called: {error.cause}.") from None
        except (httpx2.HTTPError, ValueError) as error:
            raise UnavailableError(f"WeChat does not answer: {type(error).__name__}.") from None
        if not accounts:
            raise UnavailableError("The secret works, but there is no Customer Service account.")
        return f"the secret works, with the accounts {', '.join(account['name'] for account in accounts)}"

    def _pull_account(self, account: str, token: dict[str, str], state: dict[str, Any], inbox: Inbox) -> None:
        place, has_more = state[account], True
        while has_more:  # Also past an empty page.
            asked_at = time.time()
            page = self._api.call("kf/sync_msg", open_kfid=account, cursor=place["cursor"], limit=1000, **token)
            items = [item for item in page.get("msg_list", []) if item["send_time"] >= place["since"]]
            messages = self._messages_in(account, items, inbox)
            place["cursor"], has_more = page.get("next_cursor") or place["cursor"], bool(page.get("has_more"))
            if not has_more:
                place["pulled_at"] = asked_at
            inbox.add(messages, state=state)

    def _messages_in(self, account: str, items: list[Item], inbox: Inbox) -> list[Incoming]:
        """Only WeChat knows whether its staff have a session, so it is asked about each one that has news."""
        messages = [_incoming(account, item) for item in items if item.get("origin") == _FROM_CUSTOMER]
        conversations = {message.conversation for message in messages}
        for event in (item["event"] for item in items if item.get("msgtype") == "event"):
            if event["event_type"] == "session_status_change":
                conversations.add(f"{account}/{event['external_userid']}")
            elif event["event_type"] == "msg_send_fail":
                logger.warning("WeChat did not deliver %s: fail_type %s.", event["fail_msgid"], event["fail_type"])
        answerable = set()
        for conversation in sorted(conversations):
            asked_at, session = time.time(), self._session_state(conversation)
            inbox.set_with_staff(conversation, session in (_QUEUED, _WITH_STAFF), at=asked_at)
            if session in (_UNHANDLED, _WITH_AGENT):
                answerable.add(conversation)
        return [each.model_copy(update={"with_staff": each.conversation not in answerable}) for each in messages]

    def _session_state(self, conversation: str) -> int:
        """One customer whom WeChat no longer knows must not hold up the account's other messages."""
        account, user = conversation.split("/")
        try:
            answer = self._api.call("kf/service_state/get", open_kfid=account, external_userid=user)
        except WeChatError as error:
            if error.code in _HOPELESS:
                return _ENDED
            raise
        return int(answer["service_state"])

    def _move(self, conversation: str, session: int) -> None:
        account, user = conversation.split("/")
        try:
            self._api.call("kf/service_state/trans", open_kfid=account, external_userid=user, service_state=session)
        except WeChatError as error:
            # The codes from 95000 are Customer Service's own rules, such as that the session has ended.
            if error.code in _HOPELESS or 95000 <= error.code < 96000:
                raise NeverSend(error.cause) from None
            raise


def _incoming(account: str, item: Item) -> Incoming:
    kind = item["msgtype"]
    content = item.get(kind) or {}
    text = content.get("content", "") if kind == "text" else ""
    if kind in ("link", "miniprogram"):  # A product's page that the customer has shared.
        text = f"{content.get('title', '')} {content.get('url', '')}".strip()
    return Incoming(
        id=item["msgid"],
        conversation=f"{account}/{item['external_userid']}",
        text=text,
        button=content.get("menu_id") or None,
        photos=(content["media_id"],) if kind == "image" else (),
        at=item["send_time"],
    )
