"""Import τ²-bench's retail shop with `kefu import`, replay its tasks' reference writes, and compare the amounts.

    python -m benchmarks.tau2_retail FOLDER [--tasks FILE]

FOLDER holds `db.json` and `tasks-train.json`, from github.com/sierra-research/tau2-bench (Sierra Research, MIT).
A scripted model makes each call and the customer confirms it. So this tests the tools, and is not a τ² score.
"""

import argparse
import csv
import json
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from kefu import Agent
from kefu.testing import Call, ScriptedModel, call

Json = dict[str, Any]

NOW = datetime.fromisoformat("2026-06-29T14:30:00-04:00")
SETTINGS = """
[shop]
currency = "USD"
language = "en"
time_zone = "America/New_York"
policy = { staff_limit = 1000000 }
requests = [
    { name = "default_address", description = "Change the account's address", fields = ["address"] },
    { name = "payment_method", description = "Pay for an order another way", fields = ["method"] },
]

[knowledge]
embeddings = "none"
"""
_STATUSES = {"pending": "paid", "processed": "shipped", "delivered": "delivered", "cancelled": "cancelled"}
_PAYMENT_METHODS = {"paypal": "PayPal", "gift_card": "Gift card"}
# Each write, with the status that τ² requires of its order and the one that it leaves.
_WRITES = {
    "cancel_pending_order": ("pending", "cancelled"),
    "modify_pending_order_items": ("pending", "pending (item modified)"),
    "modify_pending_order_address": ("pending", None),
    "modify_pending_order_payment": ("pending", None),
    "return_delivered_order_items": ("delivered", "return requested"),
    "exchange_delivered_order_items": ("delivered", "exchange requested"),
    "modify_user_address": (None, None),
}


@dataclass(frozen=True)
class Effect:
    """What a write did: the refund, price difference or address that it left, or else why it was refused."""

    value: Decimal | str | None = None
    refusal: str | None = None

    def __str__(self) -> str:
        return f"refused ({self.refusal})" if self.refusal else str(self.value)


def _address(parts: Json) -> str:
    return ", ".join(
        filter(None, (parts[name] for name in ("address1", "address2", "city", "state", "zip", "country")))
    )


def _payment_method(db: Json, order: Json) -> str:
    """What an order was paid with, as its customer knows it: "Visa ending in 1234"."""
    paid_with = order["payment_history"][0]["payment_method_id"]
    method = db["users"][order["user_id"]]["payment_methods"][paid_with]
    if method["source"] == "credit_card":
        return f"{method['brand'].title()} ending in {method['last_four']}"
    return _PAYMENT_METHODS[method["source"]]


def _tracking_number(order: Json, item: Json) -> str:
    for fulfilment in order["fulfillments"]:
        if item["item_id"] in fulfilment["item_ids"] and order["status"] != "cancelled":
            return ", ".join(fulfilment["tracking_id"])
    return ""


def _variant(options: Json) -> str:
    return " / ".join(f"{name}: {value}" for name, value in sorted(options.items()))


def _order_rows(db: Json) -> Iterator[Json]:
    """One row a unit. τ²'s orders have no dates, so what is delivered was signed for yesterday."""
    for order in db["orders"].values():
        paid = {kind: Decimal(0) for kind in ("payment", "refund")}
        for payment in order["payment_history"]:
            paid[payment["transaction_type"]] += payment["amount"]
        for item in order["items"]:
            yield {
                "order_id": order["order_id"],
                "customer_id": order["user_id"],
                "status": _STATUSES[order["status"]],
                "total": paid["payment"],
                "refunded": paid["refund"],
                "payment_method": _payment_method(db, order),
                "address": _address(order["address"]),
                "tracking_number": _tracking_number(order, item),
                "signed_at": (NOW - timedelta(days=1)).isoformat() if order["status"] == "delivered" else "",
                "item_id": item["item_id"],
                "item_name": item["name"],
                "variant": _variant(item["options"]),
                "unit_price": item["price"],
                "quantity": 1,
            }


def _product_rows(db: Json) -> Iterator[Json]:
    for product in db["products"].values():
        for variant in product["variants"].values():
            yield {
                "id": product["product_id"],
                "name": product["name"],
                "sku": variant["item_id"],
                "variant": _variant(variant["options"]),
                "price": variant["price"],
                "stock": "in stock" if variant["available"] else "sold out",
            }


def import_shop(db: Json, home: Path) -> None:
    """Write the two files that a shop would export, and give them to the real command."""
    home.mkdir()
    (home / "kefu.toml").write_text(SETTINGS, encoding="utf-8")
    for noun, rows in (("products", list(_product_rows(db))), ("orders", list(_order_rows(db)))):
        with (path := home.parent / f"{noun}.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)
        command = [sys.executable, "-c", "from kefu.cli import main; main()", "import", noun, str(path)]
        subprocess.run([*command, "--home", str(home)], check=True)


def count_loaded_facts(db: Json, home: Path) -> Counter[str]:
    """How many of τ²'s tracking numbers, variants and payment methods are on the imported orders, and how many not."""
    counts: Counter[str] = Counter()
    with Agent("tools", model=ScriptedModel(), home=home, settings={"now": NOW}) as agent:
        for theirs in db["orders"].values():
            order = agent.shop.order(theirs["order_id"])
            numbers = {_tracking_number(theirs, item) for item in theirs["items"]} - {""}
            checks = {
                "tracking numbers": [number in {parcel.number for parcel in order.parcels} for number in numbers],
                "variants": [
                    _variant(item["options"]) in {line.variant for line in order.items} for item in theirs["items"]
                ],
                "payment methods": [order.payment_method == _payment_method(db, theirs)],
            }
            for kind, found in checks.items():
                counts.update({f"{kind} loaded": sum(found), "facts lost in the import": found.count(False)})
    return counts


class Reference:
    """What τ²'s own rules make of one task's writes, worked out from its database with none of kefu's code."""

    def __init__(self, db: Json) -> None:
        self._db = db
        self._statuses: dict[str, str] = {}

    def effect(self, name: str, args: Json) -> Effect:
        needed, leaves = _WRITES[name]
        if needed is None:
            return Effect(_address(args))
        if (order := self._db["orders"].get(args["order_id"])) is None:
            return Effect(refusal="there is no such order")
        status = self._statuses.get(order["order_id"], order["status"])
        if status != needed and not (leaves is None and status.startswith(needed)):
            return Effect(refusal=f"the order is {status}")
        effect = self._priced(name, args, order)
        if leaves and not effect.refusal:
            self._statuses[order["order_id"]] = leaves
        return effect

    def _priced(self, name: str, args: Json, order: Json) -> Effect:
        items = {item["item_id"]: item for item in order["items"]}
        if name == "modify_pending_order_address":
            return Effect(_address(args))
        if name == "modify_pending_order_payment":
            return Effect(args["payment_method_id"])
        if name == "cancel_pending_order":
            return Effect(sum(payment["amount"] for payment in order["payment_history"]))
        if not Counter(args["item_ids"]) <= Counter(item["item_id"] for item in order["items"]):
            return Effect(refusal="the order has no such item")
        paid = sum(items[item]["price"] for item in args["item_ids"])
        method = self._db["users"][order["user_id"]]["payment_methods"].get(args["payment_method_id"], {})
        if name == "return_delivered_order_items":
            original = order["payment_history"][0]["payment_method_id"] == args["payment_method_id"]
            return Effect(paid) if original or "balance" in method else Effect(refusal="it goes to another card")
        new = [
            self._db["products"][items[old]["product_id"]]["variants"].get(sku)
            for old, sku in zip(args["item_ids"], args["new_item_ids"], strict=True)
        ]
        if not all(variant and variant["available"] for variant in new):
            return Effect(refusal="the new item is not an available variant")
        difference = sum(variant["price"] for variant in new) - paid
        covered = difference <= method.get("balance", difference)
        return Effect(difference) if covered else Effect(refusal="the gift card cannot cover the difference")


def _as_call(name: str, args: Json) -> Call:
    order = {"order_id": args.get("order_id")}
    match name:
        case "cancel_pending_order":
            return call("cancel_order", **order)
        case "modify_pending_order_address":
            return call("change_address", **order, address=_address(args))
        case "modify_user_address":
            return call("open_request", kind="default_address", details={"address": _address(args)})
        case "modify_pending_order_payment":
            return call("open_request", **order, kind="payment_method", details={"method": args["payment_method_id"]})
        case "return_delivered_order_items":
            units = dict(Counter(args["item_ids"]))
            return call("apply_refund", **order, kind="no_reason", reason="not needed", quantities=units)
    # The same variant again is a replacement, which kefu gives for a fault.
    old, new = args["item_ids"], args["new_item_ids"]
    kind = "quality" if any(one == other for one, other in zip(old, new, strict=True)) else "no_reason"
    return call("exchange_items", **order, item_ids=old, new_skus=new, reason="another one", kind=kind)


def _replay(home: Path, customer: str, step: Call, thread: str) -> Effect:
    """The effect is read from the ledger, not from the reply."""
    model = ScriptedModel([step], respond=lambda _: "I see.")
    with Agent("tools", model=model, home=home, settings={"now": NOW}) as agent:
        reply, order_id = agent.ask(json.dumps(step.args), thread=thread, customer=customer), step.args.get("order_id")
        if reply.pending:
            agent.confirm(reply.pending.id, thread=thread, customer=customer)
        if (
            step.tool == "change_address"
            and (order := agent.shop.order(order_id))
            and reply.steps[0].outcome != "invalid"
        ):
            if order.address == step.args["address"]:
                return Effect(order.address)
        elif reply.pending and step.tool == "open_request":
            return Effect(*agent.shop.tickets.of_thread(thread)[0].details.values())
        elif reply.pending and step.tool == "exchange_items":
            return Effect(agent.shop.exchanges(order_id)[-1].difference)
        elif reply.pending:
            return Effect(agent.shop.refunds(order_id)[-1].amount)
    return Effect(refusal=reply.steps[0].observation[:200])


def _agree(one: Effect, other: Effect) -> bool:
    return bool(one.refusal and other.refusal) or one == other


def _guess(db: Json, name: str, args: Json) -> Effect:
    """The baseline accepts everything: a refund is the order's total, and an exchange is free."""
    if "address1" in args or name == "modify_pending_order_payment":
        return Effect(_address(args) if "address1" in args else args["payment_method_id"])
    order = db["orders"].get(args["order_id"], {"items": []})
    return Effect(Decimal(0) if "new_item_ids" in args else sum(item["price"] for item in order["items"]))


def run(db: Json, tasks: Sequence[Json]) -> Counter[str]:
    """Prints each write that differs. Every task starts from the shop as it was imported."""
    counts: Counter[str] = Counter(tasks=len(tasks))
    with TemporaryDirectory() as scratch:
        import_shop(db, imported := Path(scratch, "imported"))
        counts.update(count_loaded_facts(db, imported))
        for task in tasks:
            home, reference, right, guessed = (
                shutil.copytree(imported, Path(scratch, "home")),
                Reference(db),
                True,
                True,
            )
            actions = [action for action in task["evaluation_criteria"]["actions"] or () if action["name"] in _WRITES]
            for number, action in enumerate(actions):
                name, args = action["name"], action["arguments"]
                customer = args.get("user_id") or db["orders"].get(args["order_id"], {}).get("user_id", "nobody")
                wanted, got = reference.effect(name, args), _replay(home, customer, _as_call(name, args), f"t{number}")
                if not _agree(wanted, got):
                    print(f"Task {task['id']}, {name} on {args.get('order_id')}: τ² {wanted}, kefu {got}")
                right, guessed = right and _agree(wanted, got), guessed and _agree(wanted, _guess(db, name, args))
                counts.update({"writes": 1, "writes that τ² refuses": bool(wanted.refusal)})
            counts.update({"tasks with no write": not actions, "right": right, "right by the baseline": guessed})
            shutil.rmtree(home)
    return counts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tasks", type=Path, help="another file of tasks")
    options = parser.parse_args()
    paths = options.folder / "db.json", options.tasks or options.folder / "tasks-train.json"
    try:
        db, tasks = (json.loads(path.read_text(encoding="utf-8"), parse_float=Decimal) for path in paths)
    except (OSError, ValueError) as error:
        parser.error(f"cannot read the shop or its tasks: {error}")
    counts = run(db, tasks)
    for name, count in counts.items():
        print(f"{int(count):4} {name}")
    return 0 if counts["right"] >= 0.95 * counts["tasks"] and not counts["facts lost in the import"] else 1


if __name__ == "__main__":
    sys.exit(main())
