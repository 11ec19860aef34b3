"""Holds and conflicts, the route that each refund took, an order's tax, and what erasure used to miss."""

import re
from collections import Counter

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

_FELL_THROUGH = ("rejected", "failed", "withdrawn")


def _table(name: str, *plain: str, json: tuple[str, ...] = ()) -> sa.TableClause:
    return sa.table(name, *map(sa.column, plain), *(sa.column(each, sa.JSON(none_as_null=True)) for each in json))


def _columns() -> None:
    op.add_column("orders", sa.Column("tax", sa.Text(), nullable=False, server_default="0"))
    op.add_column("orders", sa.Column("alias", sa.Text()))
    op.add_column("orders", sa.Column("shrank_from", sa.JSON(none_as_null=True)))
    op.create_index(op.f("ix_orders_alias"), "orders", ["alias"])
    op.add_column("changes", sa.Column("customer_key", sa.Text(), nullable=False, server_default=""))
    op.execute(
        "UPDATE changes SET customer_key = COALESCE((SELECT customer_key FROM orders WHERE key = order_key), '')"
    )
    op.add_column("tickets", sa.Column("units", sa.JSON(none_as_null=True)))
    op.add_column("tickets", sa.Column("conflicts", sa.JSON(), nullable=False, server_default="[]"))
    op.add_column("tickets", sa.Column("last_refund", sa.Integer(), nullable=False, server_default="0"))
    op.execute("UPDATE tickets SET last_refund = (SELECT COALESCE(MAX(seq), 0) FROM refunds)")
    op.add_column("outbox", sa.Column("route", sa.Text()))
    op.create_table(
        "decisions", sa.Column("key", sa.Text(), primary_key=True), sa.Column("at", sa.DateTime(), nullable=False)
    )


def _routes() -> None:
    """Until now an export left only the number of the newest event behind."""
    for book in ("refund", "exchange"):
        op.execute(
            f"UPDATE outbox SET route = 'webhook' WHERE event = '{book}.submitted' AND attempts > 0"
            " AND COALESCE(last_error, '') NOT LIKE 'not sent%'"
        )
        op.execute(
            f"UPDATE outbox SET route = 'file' WHERE event = '{book}.submitted' AND route IS NULL"
            f" AND seq <= (SELECT CAST(value AS BIGINT) FROM flags WHERE name = 'exported.{book}')"
        )
        op.execute(f"DELETE FROM flags WHERE name = 'exported.{book}'")


def _holds(connection: sa.Connection) -> None:
    """A refund that was kept back stayed `submitted`, with no way out. Its ticket can now release it."""
    tickets = _table("tickets", "id", "kind", "status", "cause", "refund_id", json=("conflicts",))
    refunds = _table("refunds", "id", "status")
    reviews = sa.select(tickets).where(tickets.c.kind == "review")
    for ticket in connection.execute(reviews).all():
        if ticket.cause == "paid_after_cancelling":
            conflict = {"cause": ticket.cause}
        elif ticket.cause == "refund_held" and ticket.status != "closed":
            conflict = {"cause": ticket.cause, "entries": [ticket.refund_id], "facts": {"shown": "?", "paid": "?"}}
            waiting = sa.update(refunds).where(refunds.c.id == ticket.refund_id, refunds.c.status == "submitted")
            connection.execute(waiting.values(status="held"))
        else:
            continue
        connection.execute(sa.update(tickets).where(tickets.c.id == ticket.id).values(conflicts=[conflict]))


def _sales(connection: sa.Connection) -> None:
    """Each refund keeps its order's lines and amounts, so that the next export can be compared with them."""
    refunds = _table("refunds", "id", "order_key", json=("shop_figures",))
    orders = _table("orders", "key", "total", "shipping", "owed", json=("items",))
    query = sa.select(refunds, orders).join_from(refunds, orders, orders.c.key == refunds.c.order_key)
    for row in connection.execute(query.where(refunds.c.shop_figures.is_not(None))).mappings().all():
        sale = {name: row[name] for name in ("items", "total", "shipping", "owed")}
        if row["shop_figures"] is not None:
            figures = row["shop_figures"] | {"sale": sale}
            connection.execute(sa.update(refunds).where(refunds.c.id == row["id"]).values(shop_figures=figures))


def _pending_returns(connection: sa.Connection) -> None:
    """The key of a return of part of a line now names its kind, and leaves the other kind's units uncounted."""
    confirmations = _table("confirmations", "id", "status", json=("proposals", "results"))
    refunds = _table("refunds", "order_id", "kind", "status", json=("quantities",))
    writes = _table("writes", "key")
    unfinished = confirmations.c.status.in_(("pending", "confirmed")) & confirmations.c.results.is_(None)
    for row in connection.execute(sa.select(confirmations).where(unfinished)).all():
        for proposal in row.proposals:
            key = proposal["key"]
            if not (proposal.get("tool") == "apply_refund" and re.match(r"refund:.*\*\d+\+\d+", key)):
                continue
            kind = proposal["args"]["kind"].strip()
            if connection.scalar(sa.select(writes.c.key).where(writes.c.key == key)):
                continue
            others = sa.select(refunds.c.quantities).where(
                refunds.c.order_id == proposal["order_id"],
                refunds.c.kind == ("quality" if kind == "no_reason" else "no_reason"),
                refunds.c.status.not_in(_FELL_THROUGH),
            )
            for name, count in sum(map(Counter, connection.scalars(others)), Counter[str]()).items():
                if part := re.search(rf"[:,]{re.escape(name)}\*\d+\+(\d+)", key):
                    key = f"{key[: part.start(1)]}{int(part[1]) - count}{key[part.end(1) :]}"
            proposal["key"] = f"{key}:{kind}"
        connection.execute(sa.update(confirmations).where(confirmations.c.id == row.id).values(proposals=row.proposals))


def _leftovers_of_erasure(connection: sa.Connection) -> None:
    op.execute("DELETE FROM writes WHERE receipt IS NOT NULL AND confirmation_id NOT IN (SELECT id FROM confirmations)")
    op.execute(
        "UPDATE tickets SET thread = '', replied = false WHERE kind <> 'hand_off' AND reason = '' AND NOT EXISTS"
        " (SELECT 1 FROM threads WHERE threads.id = tickets.thread AND threads.customer_id = tickets.customer_id)"
    )
    outbox, tickets = _table("outbox", "id", json=("payload",)), _table("tickets", "id", "kind", "reason")
    erased = sa.select(tickets.c.id).where(tickets.c.kind == "request", tickets.c.reason == "")
    for event in connection.execute(sa.select(outbox).where(outbox.c.id.in_(erased))).all():
        payload = event.payload | {"details": {}}
        connection.execute(sa.update(outbox).where(outbox.c.id == event.id).values(payload=payload))


def upgrade() -> None:
    _columns()
    _routes()
    connection = op.get_bind()
    _holds(connection)
    _sales(connection)
    _pending_returns(connection)
    _leftovers_of_erasure(connection)
