"""Answer one message from a channel: pass it to the agent, and queue what comes back."""

import hashlib
import threading
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from kefu.channels.identity import Identity, Sender
from kefu.channels.inbox import Job, StoredInbox
from kefu.channels.proofs import order_in
from kefu.channels.protocol import Button, Channel, Incoming
from kefu.channels.sending import HAND_OFF, REPLY
from kefu.channels.summary import hand_off_summary
from kefu.channels.threads import ChannelThread, ChannelThreads
from kefu.reply import Reply
from kefu.server.guests import GuestCheck
from kefu.server.photos import as_jpeg
from kefu.server.views import photo_phrase
from kefu_graphs.phrases import say as say_turn
from kefu_tools.contract.errors import ConfirmationError, MessageError
from kefu_tools.contract.redact import log_failure
from kefu_tools.language import Language, say
from kefu_tools.shop.records import GUEST
from kefu_tools.store.tickets import tickets_lock

if TYPE_CHECKING:
    from kefu.server.service import Service

_CONFIRM, _DECLINE = "confirm:", "decline:"
# A decoded photo can take 200 MB, so they take turns.
_decoding = threading.Lock()


@dataclass
class Answer:
    """What goes back, as one message, since a service may allow only a few. `reply` is the agent's last."""

    thread: ChannelThread
    paragraphs: list[str] = field(default_factory=list)
    reply: Reply | None = None

    def add_phrase(self, name: str, **values: object) -> None:
        self.paragraphs.append(say(self.thread.language, f"channels.{name}", **values))


class Answerer:
    """Every step is safe to repeat, and the last is one transaction. So a crash neither loses nor doubles a reply."""

    def __init__(self, service: "Service", channel: Channel, inbox: StoredInbox) -> None:
        self._service = service
        self._agent = service.agent
        self._store = service.agent.shop
        self._settings = service.agent.settings
        self._channel = channel
        self._inbox = inbox
        self._threads = ChannelThreads(self._store, channel.name)
        guests = GuestCheck(self._store, self._settings.server, service.secret)
        self._identity = Identity(self._agent, self._threads, guests)

    def answer(self, job: Job) -> None:
        message = Incoming.model_validate(job.payload)
        if message.with_staff or self._threads.is_with_staff(message.conversation):
            self._copy_to_kefus_staff(message)
            self._inbox.finish(job)
            return
        sender = self._identity.sender_of(message, job.received_at)
        self._finish(job, message, self._respond(sender, message))

    def give_up(self, job: Job) -> None:
        """Pass a message that keeps failing to a person."""
        message = Incoming.model_validate(job.payload)
        known = self._threads.of_conversation(message.conversation)
        thread = known[0] if known else self._threads.begin(message.conversation, self._store.settings.language)
        answer = Answer(thread)
        answer.add_phrase("failed")
        reply = self._agent.hand_off(
            text=message.text.strip()[: self._settings.limits.message_chars] or None,
            message_id=f"{_turn_id(message)}-failed",
            thread=thread.thread,
            customer=self._threads.owner(thread),
        )
        self._add_reply(answer, reply)
        self._finish(job, message, answer)

    def is_for_staff(self, job: Job) -> bool:
        """Whether the message needs no model, so that it need not wait for the one before it."""
        known = self._threads.of_conversation(job.conversation or "")
        is_taken = any(self._store.tickets.is_taken(each.thread) for each in known)
        return bool(known) and (is_taken or self._agent.asks_for_a_person(job.payload["text"]))

    def _copy_to_kefus_staff(self, message: Incoming) -> None:
        """Someone who has written from kefu's inbox must see the answer there. The agent stays silent for them."""
        for thread in self._threads.of_conversation(message.conversation):
            ticket = self._store.tickets.hand_off_of(thread.thread)
            if self._store.tickets.is_taken(thread.thread) and not (ticket and ticket.staff == self._channel.name):
                self._ask(Answer(thread), Sender(thread, self._threads.owner(thread)), message)
                return

    def _respond(self, sender: Sender, message: Incoming) -> Answer:
        answer = Answer(sender.thread)
        if sender.notice:
            answer.paragraphs.append(sender.notice)
            return answer
        if sender.has_just_proved:
            self._sign_in(answer, sender)
            is_guest = sender.thread.proved_until is not None
            if is_guest and (answer.reply or not sender.says_more):
                return answer
        if message.button and message.button.startswith((_CONFIRM, _DECLINE)):
            self._press(answer, sender, message.button)
        elif message.at < sender.thread.heard_at and self._pending(sender):
            answer.add_phrase("late")  # A "yes" that was sent before the question must not answer it.
        else:
            self._ask(answer, sender, message)
        return answer

    def _pending(self, sender: Sender) -> bool:
        return self._agent.pending(sender.thread.thread, customer=sender.customer) is not None

    def _sign_in(self, answer: Answer, sender: Sender) -> None:
        thread = sender.thread
        reply = self._agent.sign_in(thread.visitor, customer=sender.customer, thread=thread.thread)
        if thread.proved_until is not None:
            answer.add_phrase("proved", order=sender.customer.removeprefix(GUEST))
            if not (reply or sender.says_more):
                answer.add_phrase("what_now")
        if reply:
            self._add_reply(answer, reply)

    def _press(self, answer: Answer, sender: Sender, button: str) -> None:
        action = self._agent.confirm if button.startswith(_CONFIRM) else self._agent.decline
        try:
            reply = action(button.partition(":")[2], thread=sender.thread.thread, customer=sender.customer)
        except (ConfirmationError, MessageError):
            answer.add_phrase("old_button")
        else:
            self._add_reply(answer, reply)

    def _ask(self, answer: Answer, sender: Sender, message: Incoming) -> None:
        text, longest = message.text.strip(), self._settings.limits.message_chars
        if message.photos and self._keep_photos(answer, sender, message):
            text = (text + photo_phrase(sender.thread.language)).strip()
        if len(text) > longest:
            answer.add_phrase("too_long", limit=longest)
            return
        thread, customer = sender.thread.thread, sender.customer
        try:
            reply = self._agent.ask(text, message_id=_turn_id(message), thread=thread, customer=customer)
        except MessageError:
            if not answer.paragraphs:
                answer.add_phrase("unreadable")
            return
        self._add_reply(answer, reply, asked=text)
        if customer.startswith(GUEST) and _missed_an_order(reply):
            answer.add_phrase("another_order")

    def _keep_photos(self, answer: Answer, sender: Sender, message: Incoming) -> bool:
        """Store them for staff, and return whether the message has any now."""
        photos, thread, turn_id = self._service.photos, sender.thread.thread, _turn_id(message)
        if turn_id in photos.by_message(thread):
            return True
        try:
            jpegs = [self._read_photo(photo) for photo in message.photos]
            with self._store.database.write():
                photos.attach(thread, [photos.add(thread, sender.customer, jpeg) for jpeg in jpegs], turn_id)
        except Exception as error:  # The customer can send it again, and their words should not wait for it.
            log_failure(f"Taking a photo from {self._channel.name}", error)
            answer.add_phrase("no_photo")
            return False
        return True

    def _read_photo(self, photo: str) -> bytes:
        upload = self._channel.read_photo(photo, self._settings.server.photo_bytes)
        with _decoding:
            return as_jpeg(upload)

    def _add_reply(self, answer: Answer, reply: Reply, *, asked: str = "") -> None:
        self._service.give(reply)  # For the metrics and the log.
        can_prove = reply.needs_sign_in and self._settings.server.guests
        change: dict[str, object] = {"language": reply.language, "is_asked_for_proof": can_prove}
        if can_prove:
            change["claimed_order"] = order_in(asked)
        answer.thread, answer.reply = self._threads.change(answer.thread, **change), reply
        if not reply.needs_sign_in:
            answer.paragraphs.append(reply.text)
        elif not can_prove:
            answer.add_phrase("no_guests")
        else:
            answer.add_phrase("prove")

    def _finish(self, job: Job, message: Incoming, answer: Answer) -> None:
        thread, reply = answer.thread, answer.reply
        summary = self._summary(thread, reply) if reply else None
        with self._store.database.write(tickets_lock(thread.thread)):
            if not self._inbox.finish(job) or self._threads.get(thread.thread) is None:  # The second: it was erased.
                return
            self._threads.change(thread, heard_at=max(thread.heard_at, message.at))
            if self._threads.is_with_staff(thread.conversation) and not _has_receipt(reply):
                return
            if text := "\n\n".join(filter(None, answer.paragraphs)):
                self._queue(thread, REPLY, _with_buttons(text, reply, thread.language))
            if summary:
                self._threads.begin_hand_off(thread)
                self._queue(thread, HAND_OFF, {"summary": summary})

    def _summary(self, thread: ChannelThread, reply: Reply) -> str | None:
        """None unless the reply passes the conversation to a person. A refund's approval does not."""
        if not (self._channel.has_staff and reply.status == "handed_off" and reply.text):
            return None
        named = [self._store.tickets.get(source.ref) for source in reply.sources if source.kind == "ticket"]
        hand_offs = [ticket for ticket in named if ticket.kind == "hand_off"]
        if named and not hand_offs:
            return None
        return hand_off_summary(self._agent, thread.thread, hand_offs)

    def _queue(self, thread: ChannelThread, event: str, payload: dict[str, object]) -> None:
        self._store.events.send_to(self._channel.name, event, payload, thread=thread.thread)


def _turn_id(message: Incoming) -> str:
    return f"channel-{hashlib.sha256(message.id.encode()).hexdigest()[:32]}"


def _missed_an_order(reply: Reply) -> bool:
    return any(step.outcome == "not_found" and {"order_id", "number"} & step.args.keys() for step in reply.steps)


def _has_receipt(reply: Reply | None) -> bool:
    """What the customer confirmed has been done, and they must hear of it even if staff have come meanwhile."""
    steps = reply.steps if reply else []
    return any(step.actor.startswith("customer:") and step.tool != "hand_off" for step in steps)


def _with_buttons(text: str, reply: Reply | None, language: Language) -> dict[str, object]:
    buttons, unsaid = [], []
    if reply and reply.pending:
        buttons = [
            Button(label=say_turn(language, "questions.confirm"), value=_CONFIRM + reply.pending.id),
            Button(label=say_turn(language, "turn.no"), value=_DECLINE + reply.pending.id),
        ]
    elif reply:
        choices = [say(language, "people.request")] if reply.needs_sign_in else reply.choices
        buttons = [Button(label=choice, value=f"choice-{number}") for number, choice in enumerate(choices, 1)]
        unsaid = [f"- {choice}" for choice in reply.choices if choice not in text]
    words = "\n".join([text, say(language, "channels.choices"), *unsaid]) if unsaid else text
    listed = {f"- {button.label}" for button in buttons}
    text = "\n".join(line for line in text.split("\n") if line not in listed) or text
    return {"text": text, "words": words, "buttons": [button.model_dump() for button in buttons]}
