"""The routes that a customer's token opens."""

import uuid
from collections.abc import AsyncIterator
from datetime import datetime
from typing import Annotated, Literal

from fastapi import BackgroundTasks, Header, Request, Response
from pydantic import Field

from kefu.reply import Reply, Step, Turn
from kefu.server import guests, visitors
from kefu.server.backfill import read_older_threads
from kefu.server.cards import with_current_cards
from kefu.server.events import Event, stream_turn
from kefu.server.photos import FORMATS, as_jpeg, photo_response
from kefu.server.service import Id, Service, Shared, Subject, router_for
from kefu.server.views import Conversation, CustomerReply, messages_of, photo_phrase, wording
from kefu.transcript import waiting_for_sign_in
from kefu_graphs.runtime.workers import in_thread
from kefu_tools.contract.errors import ConfirmationError, MessageError, NotFoundError
from kefu_tools.contract.inputs import check_id
from kefu_tools.contract.results import Record
from kefu_tools.language import Language, detect_language, say
from kefu_tools.store.threads import ThreadSummary
from kefu_tools.store.turn_log import Rating, rate, rating_of
from kefu_tools.subjects import progress_keys

router = router_for("customer", "/v1/threads", "customers")
# Each has its own rate, so that a customer who has written too fast can still reach a person.
_person = router_for("customer", "/v1/threads", "customers", rate="person")
_reading = router_for("customer", "/v1", "customers", rate="reading")
_photos = router_for("customer", "/v1/threads", "customers", rate="photos", photos=True)
routers = [router, _person, _reading, _photos, guests.router, *visitors.routers]

_IMAGE = {"content": {f"image/{name.lower()}": {"schema": {"type": "string", "format": "binary"}} for name in FORMATS}}


class Words(Record):
    # Any constraint makes pydantic refuse half a surrogate pair.
    text: str = Field(min_length=0, examples=["Where is order 88231?"])


class NewMessage(Words):
    """`text` may be empty if there are `photos`."""

    message_id: str | None = Field(
        default=None,
        min_length=1,
        description="Sending the same id again returns the first reply, and does nothing twice.",
        examples=[None],
    )
    photos: list[Annotated[str, Field(pattern=r"^[0-9a-f]+$")]] = Field(default=[], examples=[[]])
    language: Language | None = Field(default=None, description="For a message that is only photos.", examples=[None])
    product: str | None = Field(
        default=None,
        min_length=1,
        max_length=200,
        description="The id, SKU, link or name of the product whose page the customer is on.",
        examples=[None],
    )


class HandOffRequest(Record):
    language: Language | None = None
    message_id: str | None = Field(default=None, min_length=1, description="As for a message.")


class Rated(Record):
    rating: Rating


class Progress(Record):
    label: str


class Threads(Record):
    threads: list[ThreadSummary]


class Asked(Record):
    status: Literal["pending", "confirmed", "declined", "lapsed"]


class Reading(Record):
    person: bool


class Photo(Record):
    id: str


def _language(service: Service, message: NewMessage) -> Language:
    return detect_language(message.text, message.language or service.agent.settings.shop.language)


def progress(service: Service, message: NewMessage, step: Step) -> Event:
    """A fixed phrase. Even the tool's name comes from the model, so it only picks the phrase."""
    language, key = _language(service, message), progress_keys().get(step.tool or "")
    label = say(language, key) if key and step.outcome == "ok" else wording(language, "pages.progress.other")
    return "progress", Progress(label=label)


def _with_photos(service: Service, thread: str, customer: str, message: NewMessage) -> NewMessage:
    text = (message.text + photo_phrase(_language(service, message))).strip()
    if (over := len(text) - service.agent.settings.limits.message_chars) > 0:
        raise MessageError(f"With photos, the message is {over:,} characters too long.")
    message_id = check_id("message_id", message.message_id or uuid.uuid4().hex)
    service.agent.shop.threads.check(thread, customer)
    service.photos.attach(thread, message.photos, message_id)
    return message.model_copy(update={"text": text, "message_id": message_id})


async def take_turn(service: Service, thread: str, customer: str, message: NewMessage) -> AsyncIterator[Step | Reply]:
    """The steps, then the reply. A request for a person needs no model, and waits for no other turn."""
    agent = service.agent
    for_a_person = await in_thread(
        lambda: agent.asks_for_a_person(message.text) and not agent.shop.tickets.is_taken(thread)
    )
    sent = await in_thread(lambda: _with_photos(service, thread, customer, message)) if message.photos else message
    if for_a_person:
        # Staff see a photo only in its own thread.
        yield await agent.ahand_off(
            text=sent.text, thread=thread, customer=customer, message_id=sent.message_id, across_threads=not sent.photos
        )
        return
    async for item in agent.astream(
        sent.text, thread=thread, customer=customer, message_id=sent.message_id, product=sent.product
    ):
        yield item


@router.get("")
async def list_threads(customer: Subject, service: Shared) -> Threads:
    """List the customer's latest 100 conversations, newest first.

    A `version` changes whenever the customer has something new to see. This reads no history, so it is cheap to poll.
    """
    return Threads(threads=await service.agent.athreads(customer=customer))


@router.post(
    "/{thread}/messages", response_model=CustomerReply, responses={200: {"content": {"text/event-stream": {}}}}
)
async def send_message(
    thread: Id, message: NewMessage, customer: Subject, service: Shared, request: Request
) -> CustomerReply | Response:
    """Send a message, and get the reply. The turn finishes even if the client disconnects.

    A thread answers one message at a time. A request for a person, and any message while staff have the thread, skips
    that queue and calls no model. If your client queues messages, hold them while a confirmation is open, so that an
    "ok" typed earlier does not confirm it.

    Sending a `message_id` again with a different text is a 422. kefu ignores a `product` that is not in the catalogue,
    and never shows the value itself to a model.

    With `Accept: text/event-stream`, the answer is a `progress` event for each step, then one `reply` or one `error`.
    A comment line every 5 s keeps the stream alive. A request that is refused at once gets its usual HTTP status.
    """
    turn = take_turn(service, thread, customer, message)
    if "text/event-stream" in request.headers.get("accept", ""):
        return await stream_turn(service, turn, lambda step: [progress(service, message, step)])
    [reply] = [item async for item in turn if isinstance(item, Reply)]
    return service.give(reply)


def _is_current(etag: str, version: int, now: datetime) -> bool:
    """An ETag is the thread's version and, as a confirmation lapses with time alone, the moment when one will."""
    given, _, lapses = etag.removeprefix("W/").strip('"').partition("-")
    return given == str(version) and (not lapses or (lapses.isdecimal() and now.timestamp() < float(lapses)))


@router.get("/{thread}/messages", response_model=Conversation, responses={304: {"description": "Nothing is new."}})
def read_conversation(
    thread: Id,
    customer: Subject,
    service: Shared,
    response: Response,
    afterwards: BackgroundTasks,
    if_none_match: Annotated[str, Header()] = "",
) -> Conversation | Response:
    """Read a conversation, oldest message first. A thread that nobody has written to is empty.

    Send the last `ETag` as `If-None-Match` to get a 304 while nothing is new. Reading also finishes a turn that a
    crash cut short.
    """
    agent = service.agent
    version = agent.shop.threads.version(thread, customer)
    if _is_current(if_none_match, version, agent.shop.now()):
        return Response(status_code=304, headers={"ETag": if_none_match, "Cache-Control": "no-store"})
    turns, pending = agent.turns(thread, customer=customer), agent.pending(thread, customer=customer)
    answering = _awaits_the_agent(turns, customer)
    if answering:
        afterwards.add_task(service.resume, thread, customer)
        etag = f'"{version}-0"'  # It is never current, so that the next read can resume the turn if this one cannot.
    else:
        etag = f'"{version}-{int(pending.expires_at.timestamp())}"' if pending else f'"{version}"'
    response.headers.update({"ETag": etag, "Cache-Control": "no-store"})
    turns = with_current_cards(agent.shop, thread, customer, turns)
    return Conversation(
        messages=list(messages_of(turns, service.photos.by_message(thread))),
        pending=pending,
        hand_off=_hand_off_state(service, thread) if turns else None,
        rating=rating_of(agent.home.database, thread) if turns else None,
        answering=answering,
    )


def _awaits_the_agent(turns: list[Turn], customer: str) -> bool:
    is_unanswered = any(turn.reply is None and turn.actor.startswith("customer:") for turn in turns)
    return is_unanswered or waiting_for_sign_in(turns, customer) is not None


def _hand_off_state(service: Service, thread: str) -> Literal["open", "taken"] | None:
    """Staff also have the thread once they write on a ticket of another kind."""
    tickets = service.agent.shop.tickets
    if tickets.is_taken(thread):
        return "taken"
    return "open" if tickets.hand_off_of(thread) else None


@router.put("/{thread}/rating")
def rate_conversation(thread: Id, rated: Rated, customer: Subject, service: Shared) -> Rated:
    """A later rating replaces an earlier one."""
    if not service.agent.shop.threads.check(thread, customer):
        raise NotFoundError(f"There is no conversation {thread}.")
    read_older_threads(service.agent, only=thread)
    rate(service.agent.home.database, thread, rated.rating)
    return rated


@router.get("/{thread}/pending/{pending_id}")
def read_confirmation(thread: Id, pending_id: Id, customer: Subject, service: Shared) -> Asked:
    """What became of a confirmation."""
    asked = service.agent.shop.confirmations.get(pending_id, customer)
    if asked.thread != thread:
        raise ConfirmationError(f"There is no confirmation {pending_id} on thread {thread}.")
    return Asked(status=asked.status)


@router.post("/{thread}/pending/{pending_id}/confirm")
async def confirm(thread: Id, pending_id: Id, customer: Subject, service: Shared) -> CustomerReply:
    """Confirming the same id again returns the same receipt."""
    return service.give(await service.agent.aconfirm(pending_id, thread=thread, customer=customer))


@router.post("/{thread}/pending/{pending_id}/decline")
async def decline(thread: Id, pending_id: Id, customer: Subject, service: Shared) -> CustomerReply:
    return service.give(await service.agent.adecline(pending_id, thread=thread, customer=customer))


@_person.post("/{thread}/hand-off")
async def hand_off(
    thread: Id, customer: Subject, service: Shared, wanted: HandOffRequest | None = None
) -> CustomerReply:
    """Ask for a person. No model is involved, and asking again opens no second ticket.

    If the customer is already waiting and asks again in a new, empty thread, the reply has a `hand_off` card. Its
    `thread` is where staff will answer.

    Hand-offs, photos and `/asks-for-a-person` each have their own allowance of `server.messages_per_minute`. Visitors
    at one IP address may also call this only `server.visitors_per_client` times an hour.
    """
    wanted = wanted or HandOffRequest()
    reply = await service.agent.ahand_off(
        thread=thread, customer=customer, language=wanted.language, message_id=wanted.message_id, across_threads=True
    )
    return service.give(reply)


@_reading.post("/asks-for-a-person")
def read_words(words: Words, service: Shared) -> Reading:
    """Whether these words ask for a person, so that a client can send them past its queue. Nothing is stored."""
    return Reading(person=service.agent.asks_for_a_person(words.text))


@_photos.post("/{thread}/photos", openapi_extra={"requestBody": _IMAGE})
async def upload_photo(thread: Id, customer: Subject, service: Shared, request: Request) -> Photo:
    """Upload a photo, with the file as the body. Staff see it once a message names its `id` in `photos`.

    It may be a JPEG of up to 52 megapixels, a PNG of 33 or a WebP of 10. A progressive JPEG or a transparent PNG has a
    lower limit, because decoding may take at most about 200 MB. It is stored as a JPEG of at most 2,048 pixels a side,
    without its metadata. Past `server.photos_per_day`, the answer is 409.

    The model is told only that a photo came. Only the thread's customer and staff can fetch it, and it is erased with
    the thread.
    """
    upload = await request.body()
    async with service.decoding:
        jpeg = await in_thread(lambda: as_jpeg(upload))
    return Photo(id=await in_thread(lambda: service.photos.add(check_id("thread", thread), customer, jpeg)))


@router.get("/{thread}/photos/{photo_id}", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}})
def read_photo(thread: Id, photo_id: Id, customer: Subject, service: Shared) -> Response:
    service.agent.shop.threads.check(thread, customer)
    return photo_response(service.photos.read(thread, photo_id))
