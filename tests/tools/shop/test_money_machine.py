"""Random runs of `money_run.py` break no rule, and do once any one guard is taken away."""

from unittest.mock import patch

import pytest

from kefu.home import Home
from kefu.settings import load_settings
from tests.tools.shop.money_run import Run

# Each guard, what stands in for it, and a seed whose run then breaks a rule.
GUARDS = {
    "shop.reconciliation._cancelled_goods": (lambda *_: [], 17),
    "shop.reconciliation._lost_in_a_restore": (lambda *_: [], 68),
    "shop.account.Account.covers": (lambda *_: True, 5),
    "shop.account.Account.was_edited": (False, 58),
    "shop.account.Account.price_of_unit": (lambda account, item, after: account.worth({item.id: 1}), 0),
    "shop.net._line_as_sold": (lambda sold, now, cancelled: sold, 263),
    "store.books.Books.set_route": (lambda *_: None, 265),
    "store.books.Books.shop_knows_of": (lambda *_: True, 5),
    "store.ledger.has_goods_back": (lambda _: False, 9),
    "store.tickets._is_same_claim": (lambda *_: False, 6),
    "store.decisions._was_stored": (lambda *_: False, 6),
    "importers.orders.never_back": (lambda stored, new: new, 19),
    "store.orders.StoredOrders.earlier_costs": (lambda *_: [], 305),
    "importers.order_lines.SENT": ((), 25),
    "returns.grants.has_shipped": (lambda *_: True, 23),
    "returns.grants._named_units": (lambda account, asked, _: {name: account.left[name] for name in asked.item_ids}, 9),
}


@pytest.fixture
def empty_home(tmp_path):
    Home(load_settings(home=tmp_path / "empty"), empty=True).close()
    return tmp_path / "empty"


@pytest.mark.parametrize(
    "seeds", [range(6), pytest.param([*range(6, 60), 396, 599, 797, 1167], marks=pytest.mark.slow)], ids=len
)
def test_no_run_of_events_pays_twice_strands_money_or_tells_an_untruth(empty_home, seeds):
    for seed in seeds:
        Run(seed, empty_home).play()


@pytest.mark.slow
@pytest.mark.parametrize("guard", GUARDS)
def test_the_runs_notice_a_missing_guard(empty_home, guard):
    stand_in, seed = GUARDS[guard]
    Run(seed, empty_home).play()
    with patch(f"kefu_tools.{guard}", stand_in), pytest.raises(AssertionError):
        Run(seed, empty_home).play()
