"""A request as a result. Its ticket is its only record."""

from kefu_tools.contract.results import Caller, Line, Result, Source
from kefu_tools.language import Language, say
from kefu_tools.orders.views import distance, local, local_day, present, told
from kefu_tools.requests.demo import DEMO_REQUESTS
from kefu_tools.shop.account import Account
from kefu_tools.shop.records import customer_key
from kefu_tools.shop.settings import RequestKind, ShopSettings
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import Ticket


def title(kind: RequestKind, language: Language) -> str:
    """A shop's own words are shown as it wrote them. The demo's come in both languages."""
    return say(language, f"requests.demo.{kind.name}") if kind in DEMO_REQUESTS else kind.description.rstrip(".。")


def label(kind: RequestKind, field: str, language: Language) -> str:
    if isinstance(kind.fields, dict):
        return kind.fields.get(field, field)
    return str(say.entry(language, "requests.fields").get(field, field.replace("_", " ")))


def status_of(ticket: Ticket) -> str:
    return (
        "open" if ticket.status != "closed" else ticket.outcome if ticket.outcome in ("done", "refused") else "closed"
    )


def request_view(ticket: Ticket, caller: Caller, settings: ShopSettings) -> Result:
    language, name, status = caller.language, ticket.cause or "", status_of(ticket)
    # The shop may have stopped taking this kind since.
    kind = next((kind for kind in settings.requests if kind.name == name), RequestKind(name=name, description=name))
    order = say(language, "requests.for_order", id=ticket.order_id) if ticket.order_id else ""
    text = say(language, f"requests.state.{status}", id=ticket.id, title=title(kind, language), order=order)
    asked = distance(local_day(ticket.created_at, caller), caller)
    gist = f"{name.replace('_', ' ')} request{f' on {ticket.order_id}' if ticket.order_id else ''}, {asked}: {status}"
    data = present(request_id=ticket.id, order_id=ticket.order_id, kind=name, status=status)
    details = [
        {"label": label(kind, field, language), "value": value} for field, value in (ticket.details or {}).items()
    ]
    shown = {"title": title(kind, language), "status_text": say(language, f"requests.status.{status}")}
    outcome = "not decided: promise nothing" if status == "open" else None
    return told(
        caller,
        [Line(text=text, gist=gist)],
        data=data | present(asked_at=local(ticket.created_at, caller), outcome=outcome),
        card={"type": "request", **data, **shown, "details": details},
        subject=f"ticket {ticket.id}",
        sources=(Source(kind="ticket", ref=ticket.id, at=ticket.updated_at),),
    )


def own_requests(store: Store, caller: Caller, order_id: str | None = None) -> list[Ticket]:
    """A guest sees only those that were made as that guest."""
    tickets = store.tickets.of_order(order_id) if order_id else store.tickets.of_customer(caller.customer)
    own = customer_key(caller.customer)
    return [ticket for ticket in tickets if ticket.kind == "request" and customer_key(ticket.customer_id) == own]


def requests_of(store: Store, caller: Caller, account: Account) -> list[Result]:
    tickets = own_requests(store, caller, account.order.id) if store.settings.requests else []
    return [request_view(ticket, caller, store.settings) for ticket in tickets]
