"""Who is writing: a visitor, a customer whom the shop has signed for, or a guest who has proved one order."""

from dataclasses import dataclass
from datetime import timedelta

from kefu.agent import Agent
from kefu.channels.proofs import Proof, has_email, is_only_an_order, order_in, proofs_in
from kefu.channels.protocol import Incoming
from kefu.channels.threads import ChannelThread, ChannelThreads
from kefu.server.guests import GuestCheck, TooManyTriesError
from kefu_tools.language import detect_language, say
from kefu_tools.shop.records import GUEST, guest_of, lookup_key
from kefu_tools.shop.visitors import is_visitor


@dataclass(frozen=True)
class Sender:
    """The thread that a message belongs in, and its owner.

    Attributes:
        notice: Answers a message that was an attempt at a proof, and no more. The agent does not see such a message.
        has_just_proved: This message showed who they are, so the thread must now pass to `customer`.
        says_more: It holds a request besides the proof.
    """

    thread: ChannelThread
    customer: str
    notice: str | None = None
    has_just_proved: bool = False
    says_more: bool = True


class Identity:
    """Each step is stored before it is acted on, so a message that is handled again has the same sender."""

    def __init__(self, agent: Agent, threads: ChannelThreads, guests: GuestCheck) -> None:
        self._agent = agent
        self._store = agent.shop
        self._settings = agent.settings.server
        self._threads = threads
        self._guests = guests

    def sender_of(self, message: Incoming, received_at: float) -> Sender:
        thread = self._thread_for(message, received_at)
        owner = self._threads.owner(thread)
        if thread.proved_as and (thread.proved_by == message.id or is_visitor(owner)):
            return self._proved(thread, message)
        if message.customer and is_visitor(owner):
            signed = self._threads.change(thread, proved_as=message.customer, proved_by=message.id)
            return self._proved(signed, message)
        can_prove = self._settings.guests and (is_visitor(owner) or thread.proved_until is not None)
        if can_prove and not message.button and not self._store.tickets.is_taken(thread.thread):
            return self._read_proof(Sender(thread, owner), message, received_at)
        return Sender(thread, owner)

    def _thread_for(self, message: Incoming, received_at: float) -> ChannelThread:
        known = self._threads.of_conversation(message.conversation)
        # Staff in kefu's inbox must get the answer to what they wrote, even if the proof has lapsed since.
        if taken := next((each for each in known if self._store.tickets.is_taken(each.thread)), None):
            return taken
        if known and _is_still_theirs(known[0], message, received_at):
            return known[0]
        language = known[0].language if known else self._store.settings.language
        return self._threads.begin(message.conversation, detect_language(message.text, language))

    def _proved(self, thread: ChannelThread, message: Incoming) -> Sender:
        proofs = proofs_in(message.text, thread.claimed_order) if thread.proved_until else []
        says_more = not any(proof.is_bare for proof in proofs)
        return Sender(thread, thread.proved_as or "", has_just_proved=True, says_more=says_more)

    def _read_proof(self, sender: Sender, message: Incoming, received_at: float) -> Sender:
        thread = sender.thread
        proofs = proofs_in(message.text, thread.claimed_order if thread.is_asked_for_proof else None)
        if not is_visitor(sender.customer):
            # A guest's new address has numbers and a phone too. Only a bare proof of another order counts.
            is_about_own = lookup_key(sender.customer.removeprefix(GUEST)) in lookup_key(message.text)
            proofs = [] if is_about_own else [proof for proof in proofs if proof.is_bare]
        if not proofs:
            return self._ask_for_the_rest(sender, message.text) if thread.is_asked_for_proof else sender
        try:
            order_id = self._first_that_holds(proofs, thread)
        except TooManyTriesError as error:
            return _with_notice(sender, "too_many_tries", minutes=-(-error.seconds // 60))
        if order_id is not None:
            return self._admit(sender, order_id, message, received_at)
        is_meant_as_proof = is_visitor(sender.customer) and (thread.is_asked_for_proof or proofs[0].is_bare)
        if is_meant_as_proof and not self._agent.asks_for_a_person(message.text):
            return _with_notice(sender, "no_match")
        return sender

    def _first_that_holds(self, proofs: list[Proof], thread: ChannelThread) -> str | None:
        for proof in proofs:
            if order := self._guests.order_for(proof.order_id, proof.contact, client=thread.visitor):
                return order.id
        return None

    def _admit(self, sender: Sender, order_id: str, message: Incoming, received_at: float) -> Sender:
        until = received_at + timedelta(minutes=self._settings.guest_minutes).total_seconds()
        with self._store.database.write():
            thread = sender.thread
            if not is_visitor(sender.customer):  # A guest's thread opens one order.
                thread = self._threads.begin(thread.conversation, thread.language)
            proof = {"proved_as": guest_of(order_id), "proved_by": message.id, "proved_until": until}
            thread = self._threads.change(thread, is_asked_for_proof=False, **proof)
        return self._proved(thread, message)

    def _ask_for_the_rest(self, sender: Sender, text: str) -> Sender:
        """Half a proof must not reach the agent, where it would take the place of the question that waits."""
        if is_only_an_order(text):
            self._threads.change(sender.thread, claimed_order=order_in(text))
            return _with_notice(sender, "send_contact")
        if has_email(text) and not self._agent.asks_for_a_person(text):
            return _with_notice(sender, "send_both")
        return sender


def _is_still_theirs(thread: ChannelThread, message: Incoming, received_at: float) -> bool:
    if thread.proved_as is None:
        return True
    if thread.proved_until is not None:
        return message.customer is None and received_at < thread.proved_until
    return message.customer == thread.proved_as


def _with_notice(sender: Sender, phrase: str, **values: object) -> Sender:
    return Sender(sender.thread, sender.customer, notice=say(sender.thread.language, f"channels.{phrase}", **values))
