import pytest
from typer.testing import CliRunner

from kefu.cli.ledger import app
from kefu_tools.contract.errors import ConflictError
from tests.conftest import caller
from tests.tools.counter import CUP, TEES


def swap(*new, item="TEE-M"):
    return {"item_ids": [item] * len(new), "new_skus": list(new)}


def finish(shop, done=True):
    return shop.decide(
        "complete" if done else "reject", shop.store.tickets.get(shop.store.exchanges("A1")[-1].ticket_id)
    )


@pytest.mark.parametrize("status", ["paid", "delivered"])
@pytest.mark.parametrize(
    ("new", "difference", "words"),
    [
        (["TEE-XL"], 20, "¥20 more, which our staff will collect"),
        (["s", "TEE-S"], -10, "get ¥10 back"),
        (["S", "L"], 0, "same price"),
    ],
)
def test_the_difference_is_the_new_price_less_what_was_paid(shop, status, new, difference, words):
    shop.sell(TEES, status=status, total=135)
    asked = shop.ask("exchange_items", **swap(*new))
    assert words in asked.proposal.summary
    shop.commit(asked)
    [exchange] = shop.store.exchanges("A1")
    assert (exchange.difference, exchange.status, shop.refunds()) == (difference, "submitted", [])
    assert (shop.events(), shop.tickets()) == (["exchange.submitted"], [("exchange", None)])
    assert exchange.id in shop.ask("query_order").text


@pytest.mark.parametrize("language", ["en", "zh"])
@pytest.mark.parametrize(
    ("order", "wanted", "cause"),
    [
        ({}, swap("TEE-XXL"), "sold_out"),
        ({}, swap("TEE-L", "TEE-L"), "sold_out"),
        ({}, swap("KET-1"), "unknown_variant"),
        ({}, swap("TEE-M"), "same_variant"),
        ({}, swap(*["TEE-S"] * 4), "too_many"),
        ({}, swap("TEE-S", item="CUP"), "not_sold"),
        ({}, swap("TEE-S", item="HAT"), "unknown_item"),
        ({}, {"item_ids": ["TEE-M"], "new_skus": ["TEE-S", "TEE-L"]}, "invalid"),
        ({"days_ago": 8}, swap("TEE-S"), "window_closed"),
        ({"status": "unpaid"}, swap("TEE-S"), "unpaid"),
        ({"status": "shipped"}, swap("TEE-S"), "signing_unknown"),
        ({"refunded": 50}, swap("TEE-S"), "partly_refunded"),
    ],
)
def test_what_cannot_be_exchanged_says_why(shop, order, wanted, cause, language):
    shop.caller = caller(language)
    shop.sell(TEES, CUP, **order)
    assert shop.offer("exchange_items", **wanted) == cause


def test_the_last_one_in_stock_is_promised_once_and_the_others_are_offered(shop):
    shop.sell(TEES)
    shop.sell(TEES, number="A2")
    shop.do("exchange_items", **swap("TEE-L"))
    assert shop.ask("exchange_items", "A2", **swap("TEE-L")).choices == ("S", "XL")
    shop.do("withdraw_refund")
    assert shop.ask("exchange_items", "A2", **swap("TEE-L")).proposal


def test_one_option_of_a_label_names_a_variant(shop):
    asked = shop.ask("exchange_items", "70003", kind="quality", **swap("steel", item="KET-1"))
    assert asked.proposal.amount == 30


def test_a_faulty_one_can_be_replaced_with_its_like_after_the_no_reason_window(shop):
    shop.sell(TEES, days_ago=10, total=120)
    assert "same price" in shop.ask("exchange_items", kind="quality", **swap("TEE-M")).proposal.summary


def test_a_unit_in_an_exchange_is_not_refunded_as_well(shop):
    shop.sell(TEES)
    shop.do("exchange_items", **swap("TEE-S"))
    assert (shop.offer(), shop.offer(item_ids=["TEE-M"])) == (100, "in_exchange")
    assert "¥10" in finish(shop)
    assert (shop.refunds(), shop.tickets()) == ([(10, "submitted")], [])
    assert (shop.offer(quantities={"TEE-M": 2}), shop.offer(quantities={"TEE-M": 3})) == (100, "exchanged")


def test_a_rejected_exchange_frees_its_units(shop):
    shop.sell(TEES)
    shop.do("exchange_items", **swap("TEE-S"))
    finish(shop, done=False)
    assert (shop.offer(), shop.refunds()) == (150, [])


def test_cancelling_an_order_withdraws_its_exchange_and_refunds_what_was_paid(shop):
    shop.sell(TEES, status="paid")
    shop.do("exchange_items", **swap("TEE-XL"))
    shop.do("cancel_order")
    assert (shop.store.exchanges("A1")[0].status, shop.refunds(), shop.tickets()) == (
        "withdrawn",
        [(150, "submitted")],
        [],
    )


def test_an_exchange_is_not_completed_once_the_shop_has_refunded_its_goods(shop):
    shop.sell(TEES)
    shop.do("exchange_items", **swap("TEE-S"))
    shop.sell(TEES, refunded=150)
    with pytest.raises(ConflictError, match="refunded"):
        finish(shop)


def test_with_goods_first_an_exchange_waits_for_the_old_goods(shop):
    shop.sell(TEES)
    shop.policy(goods_first=True, return_address="8 Dock Road")
    assert "8 Dock Road" in shop.do("exchange_items", **swap("TEE-L")).text
    shop.do("report_return", tracking_number="YT123456")
    with pytest.raises(ConflictError, match="takes receive or reject"):
        finish(shop)
    [exchange] = shop.store.exchanges("A1")
    shop.decide("receive")
    assert "TEE-M,TEE-L" in CliRunner().invoke(app, ["export", "exchanges", "--status", "submitted"]).output
    assert "completed" in CliRunner().invoke(app, ["exchange", exchange.id, "--status", "completed"]).output
    assert shop.events() == ["exchange.awaiting_return", "exchange.goods_sent"]  # The file had the rest.
    assert shop.tickets() == []
