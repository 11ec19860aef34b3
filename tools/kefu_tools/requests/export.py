"""The shop's own requests for a spreadsheet."""

from collections.abc import Iterator

from kefu_tools.requests.views import status_of
from kefu_tools.store.export import Row, Sheet
from kefu_tools.store.schema import tickets
from kefu_tools.store.store import Store
from kefu_tools.store.tickets import ALL, Ticket

_COLUMNS = ("request_id", "order_id", "customer_id", "kind", "status", "details", "created_at", "updated_at")


def _rows(store: Store) -> Iterator[Row]:
    with store.database.read() as connection:
        for ticket in map(Ticket.model_validate, connection.execute(ALL.where(tickets.c.kind == "request")).mappings()):
            details = "\n".join(f"{name}: {value}" for name, value in (ticket.details or {}).items())
            named = {"request_id": ticket.id, "order_id": ticket.order_id or "", "kind": ticket.cause}
            yield dict(ticket) | named | {"status": status_of(ticket), "details": details}


def request_sheet(store: Store) -> Sheet:
    return Sheet("Requests", _COLUMNS, _rows(store), store.settings.time_zone)
