"""Taking a request for staff, and saying how it stands. Nothing here decides or promises an outcome."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, cast

from pydantic import BaseModel, Field, create_model

from kefu_tools.contract.declare import Copied, ShopTool, shop_tool
from kefu_tools.contract.results import Caller, Line, Proposal, Result
from kefu_tools.language import say, show_list
from kefu_tools.orders.access import not_found, own_order
from kefu_tools.orders.views import combine, in_full, present, told
from kefu_tools.requests.views import label, own_requests, request_view, title
from kefu_tools.returns.proposals import changed_meanwhile, checked_arguments
from kefu_tools.shop.records import Order, customer_key
from kefu_tools.shop.settings import RequestKind
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import order_lock

SomeOrder = Annotated[str | None, Field(max_length=64), Copied("id")]
Details = dict[str, Annotated[str, Field(max_length=2000)]] | None
_LISTED = 10


def _summary(kind: RequestKind, order: Order | None, details: Mapping[str, str], caller: Caller) -> str:
    language = caller.language
    about = say(language, "requests.for_order", id=order.id) if order else ""
    given_fields = {name: value for name, value in details.items() if value != "-"}
    # A label may end in advice on what to type, such as "(or none)".
    labels = {name: re.sub(r"\s*[(（].*", "", label(kind, name, language)) for name in given_fields}
    pairs = [say(language, "requests.pair", label=labels[name], value=value) for name, value in given_fields.items()]
    given = say(language, "requests.given", details=show_list(pairs, language)) if pairs else ""
    return say(language, "requests.open", title=title(kind, language), order=about) + given


def _lacking(kind: RequestKind, details: Mapping[str, str], caller: Caller) -> Result | None:
    if unknown := [name for name in details if name not in kind.fields]:
        message = f"{kind.name} has no field {unknown[0]}. Its fields are: {', '.join(kind.fields) or 'none'}."
        return Result(outcome="invalid", data={"message": message})
    if not (missing := [name for name in kind.fields if not details.get(name)]):
        return None
    labels = show_list([label(kind, name, caller.language) for name in missing], caller.language)
    text = say(caller.language, "requests.missing", title=title(kind, caller.language), labels=labels)
    data = {"kind": kind.name, "missing": missing, "message": text}
    return told(caller, [Line(text=text, always=True)], outcome="invalid", data=data, ends="needs_input")


def _for_kinds(tool: ShopTool, kinds: Sequence[RequestKind]) -> ShopTool:
    """The tool with this shop's kinds in its schema and its description."""
    names: Any = Literal[tuple(kind.name for kind in kinds)]
    schema = create_model(tool.name, __base__=cast(type[BaseModel], tool.args_schema), kind=(names, ...))
    listed = "; ".join(f"{kind.name}({', '.join(kind.fields)}): {kind.description}" for kind in kinds)
    return tool.model_copy(update={"args_schema": schema, "description": f"{tool.description} {listed}"})


def request_tools(store: Store) -> list[ShopTool]:
    kinds = {kind.name: kind for kind in store.settings.requests}

    def commit(caller: Caller, proposal: Proposal) -> Result:
        args = checked_arguments(open_request, proposal)
        kind, details = kinds[args["kind"]], args["details"] or {}
        order = own_order(store, caller, proposal.order_id) if proposal.order_id else None
        if proposal.order_id and not order:
            raise changed_meanwhile(proposal)
        ticket, _ = store.tickets.open(
            caller,
            title(kind, caller.language),
            kind="request",
            order_id=proposal.order_id,
            cause=kind.name,
            details=details,
        )
        payload = {
            "id": ticket.id,
            "kind": kind.name,
            "order_id": proposal.order_id or "",
            "customer_id": order.customer_id if order else caller.customer,
            "details": details,
            "order": order
            and order.model_dump(mode="json", include={"status", "total", "currency", "items", "parcels"}),
        }
        store.ledger.announce("request.opened", payload, ticket.id)
        return in_full(request_view(ticket, caller, store.settings))

    @shop_tool(commit=commit)
    def open_request(caller: Caller, kind: str, order_id: SomeOrder = None, details: Details = None) -> Result:
        """Pass a request to staff, with its fields in details. Kinds:"""
        order = own_order(store, caller, order_id) if order_id else None
        if order_id and not order:
            return not_found(caller, order_id)
        details, order_id = details or {}, order.id if order else None
        if lacking := _lacking(kinds[kind], details, caller):
            return lacking
        tickets = own_requests(store, caller, order_id)
        same = [one for one in tickets if (one.cause, one.order_id, one.details or {}) == (kind, order_id, details)]
        if waiting := next((ticket for ticket in same if ticket.status != "closed"), None):
            return in_full(request_view(waiting, caller, store.settings))
        # The key goes into the audit trail, which holds no customer's words.
        asked = repr((customer_key(caller.customer), order_id, sorted(details.items())))
        summary = _summary(kinds[kind], order, details, caller)
        proposal = Proposal(
            key=f"request:{kind}:{len(same)}:{hashlib.sha256(asked.encode()).hexdigest()[:24]}",
            subject=order_lock(order_id) if order_id else f"requests:{customer_key(caller.customer)}",
            summary=summary,
            order_id=order_id,
        )
        data = present(order_id=order_id, state="not done: waits for the customer's confirmation", action=summary)
        return Result(data=data, proposal=proposal)

    @shop_tool()
    def query_requests(caller: Caller) -> Result:
        """How the customer's requests to staff stand."""
        views = [request_view(ticket, caller, store.settings) for ticket in own_requests(store, caller)[::-1][:_LISTED]]
        none = told(caller, [Line(text=say(caller.language, "requests.none"), gist="no requests", always=True)])
        return combine(views or [none], caller, data={"requests": [view.data for view in views]})

    return [_for_kinds(open_request, store.settings.requests), query_requests] if kinds else []
