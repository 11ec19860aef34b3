"""The routes that a customer's token opens."""

from typing import Annotated

from fastapi import Path, Request, Response
from pydantic import Field

from kefu.reply import Step
from kefu.server.events import Event, stream_turn
from kefu.server.pages import wording
from kefu.server.service import Service, Shared, Subject, router_for
from kefu.server.views import Conversation, CustomerReply, messages_of
from kefu_tools.contract.results import Record
from kefu_tools.language import Language, detect_language

Id = Annotated[str, Path(max_length=200, pattern=r"^[^\x00-\x1f]+$")]
router = router_for("customer", "/v1/threads/{thread}", "customers")
routers = [router]


class NewMessage(Record):
    text: str = Field(min_length=1, examples=["Where is order 88231?"])
    message_id: str | None = Field(
        default=None,
        min_length=1,
        description="Sending the same id again returns the first reply, and does nothing twice.",
        examples=[None],
    )


class HandOffRequest(Record):
    language: Language | None = None


class Progress(Record):
    label: str


def progress(service: Service, message: NewMessage, step: Step) -> Event:
    """A fixed phrase. Even the tool's name comes from the model, so it only picks the phrase."""
    labels = wording.entry(detect_language(message.text, service.agent.settings.shop.language), "pages.progress")
    known = step.tool in labels and step.outcome == "ok"
    return "progress", Progress(label=labels[step.tool if known else "other"])


@router.post("/messages", response_model=CustomerReply, responses={200: {"content": {"text/event-stream": {}}}})
async def send_message(
    thread: Id, message: NewMessage, customer: Subject, service: Shared, request: Request
) -> CustomerReply | Response:
    """With `Accept: text/event-stream`, the answer is `progress` events, then one `reply` or one `error`."""
    agent = service.agent
    if "text/event-stream" in request.headers.get("accept", ""):
        turn = agent.astream(message.text, thread=thread, customer=customer, message_id=message.message_id)
        return await stream_turn(service, turn, lambda step: [progress(service, message, step)])
    reply = await agent.aask(message.text, thread=thread, customer=customer, message_id=message.message_id)
    return service.give(reply)


@router.get("/messages")
def read_conversation(thread: Id, customer: Subject, service: Shared) -> Conversation:
    """A thread that nobody has written to is empty."""
    agent = service.agent
    turns = agent.turns(thread, customer=customer)
    ticket = agent.shop.tickets.hand_off_of(thread) if turns else None
    return Conversation(
        messages=list(messages_of(turns)),
        pending=agent.pending(thread, customer=customer),
        hand_off=ticket.status if ticket and ticket.status != "closed" else None,
    )


@router.post("/pending/{pending_id}/confirm")
async def confirm(thread: Id, pending_id: Id, customer: Subject, service: Shared) -> CustomerReply:
    """Confirming the same id again returns the same receipt."""
    return service.give(await service.agent.aconfirm(pending_id, thread=thread, customer=customer))


@router.post("/pending/{pending_id}/decline")
async def decline(thread: Id, pending_id: Id, customer: Subject, service: Shared) -> CustomerReply:
    return service.give(await service.agent.adecline(pending_id, thread=thread, customer=customer))


@router.post("/hand-off")
async def hand_off(
    thread: Id, customer: Subject, service: Shared, wanted: HandOffRequest | None = None
) -> CustomerReply:
    """Ask for a person. No model is involved, and asking again opens no second ticket."""
    language = wanted.language if wanted else None
    return service.give(await service.agent.ahand_off(thread=thread, customer=customer, language=language))
