"""The routes by which staff list, search and open past conversations."""

from datetime import datetime, time, timedelta
from typing import Annotated

from fastapi import Query, Response

from kefu.outcomes import logged_turn
from kefu.reply import Turn
from kefu.server.backfill import read_older_threads
from kefu.server.photos import photo_response
from kefu.server.service import Id, Service, Shared, router_for
from kefu.server.views import Message, messages_of
from kefu_tools.contract.errors import NotFoundError
from kefu_tools.contract.results import Record
from kefu_tools.store.store import Store
from kefu_tools.store.thread_search import ThreadPage, ThreadSearch, search_threads, tickets_of_thread
from kefu_tools.store.tickets import Ticket
from kefu_tools.store.turn_log import Outcome, Rating, rating_of

router = router_for("staff", "/v1/staff/threads", "staff")
_Text = Annotated[str | None, Query(max_length=200, pattern=r"^[^\x00-\x1f]+$")]


class ThreadFile(Record):
    """Each turn's reply holds its trace. `outcomes` say what went wrong, by the id of the turn."""

    id: str
    customer_id: str
    messages: list[Message]
    turns: list[Turn]
    outcomes: dict[str, Outcome]
    rating: Rating | None
    tickets: list[Ticket]


def start_of_period(store: Store, days: int) -> datetime:
    """The first moment of the last `days` days in the shop's time zone, today included."""
    return datetime.combine(store.now().date() - timedelta(days=days - 1), time(), store.settings.time_zone)


@router.get("")
def search_conversations(search: Annotated[ThreadSearch, Query()], service: Shared) -> ThreadPage:
    """List or search conversations, latest first.

    English words match in any form, so `engrave` finds "engraving". Chinese and Japanese match at any length. An id
    matches whole, or by its number. Other parts of a word do not match.

    After an upgrade, `kefu serve` indexes older conversations in the background. `indexing` is true until it is done.
    """
    store = service.agent.shop
    read_older_threads(service.agent)
    return search_threads(store.database, search, start_of_period(store, search.days) if search.days else None)


@router.get("/{thread}")
def open_conversation(thread: Id, service: Shared) -> ThreadFile:
    store, customer = service.agent.shop, _owner(service, thread)
    turns = service.agent.desk.turns(thread)
    return ThreadFile(
        id=thread,
        customer_id=customer,
        messages=list(messages_of(turns, service.photos.by_message(thread))),
        turns=turns,
        outcomes={turn.id: outcome for turn in turns if (outcome := logged_turn(turn).outcome)},
        rating=rating_of(store.database, thread),
        tickets=tickets_of_thread(store.database, thread),
    )


@router.get("/{thread}/photos/{photo_id}", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}})
def read_conversation_photo(thread: Id, photo_id: Id, service: Shared) -> Response:
    return photo_response(service.photos.read(thread, photo_id))


@router.get("/{thread}/scenario", response_class=Response, responses={200: {"content": {"application/yaml": {}}}})
def save_as_scenario(thread: Id, service: Shared, name: _Text = None, turn: _Text = None) -> Response:
    """A file for `kefu test`. `name` is the scenario's id, and `turn` the last turn to save."""
    from kefu.comparison import save_scenario

    headers = {"Content-Disposition": 'attachment; filename="scenario.yaml"', "Cache-Control": "no-store"}
    return Response(save_scenario(service.agent, thread, name=name, turn=turn), 200, headers, "application/yaml")


def _owner(service: Service, thread: str) -> str:
    if (customer := service.agent.shop.threads.owner(thread)) is None:
        raise NotFoundError(f"There is no conversation {thread}.")
    return customer
