from contextlib import closing

import pytest

from docs.examples.http_shop import TOKEN, HttpShop, order_system
from kefu import Agent
from kefu.testing import ScriptedModel, call
from kefu_tools.shop.conformance import ConformanceError, check_shop
from kefu_tools.shop.demo import demo_orders
from kefu_tools.store.database import Database
from kefu_tools.store.orders import StoredOrders
from tests.conftest import NOW

IDS = ["88231", "ORD20240601", "99001"]


class AnyonesOrders(StoredOrders):
    def orders(self, customer_id, limit=20):
        return [self.order(number) for number in IDS][:limit]


class OldestFirst(StoredOrders):
    def orders(self, customer_id, limit=20):
        return super().orders(customer_id)[::-1][:limit]


class NoLimit(StoredOrders):
    def orders(self, customer_id, limit=20):
        return super().orders(customer_id)


class PartialMatch(StoredOrders):
    def order(self, order_id):
        return super().order(next((number for number in IDS if number.startswith(order_id)), order_id))


class RaisesForMissing(StoredOrders):
    def parcel(self, number):
        return super().parcel(number) or {}[number]


class NoParcels(StoredOrders):
    def parcel(self, number):
        return None


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    with closing(Database(f"sqlite:///{tmp_path_factory.mktemp('shop') / 'kefu.db'}")) as opened:
        StoredOrders(opened).save(demo_orders(NOW))
        yield opened


def test_kefus_own_store_keeps_to_the_protocol(each_database, home):
    assert check_shop(StoredOrders(home.database), IDS) is None


@pytest.mark.parametrize(
    ("shop", "problem"),
    [
        (AnyonesOrders, "another customer's order"),
        (OldestFirst, "newest first"),
        (NoLimit, "limit of 1"),
        (PartialMatch, "whole numbers only"),
        (RaisesForMissing, "raised KeyError"),
        (NoParcels, "must return that Parcel"),
        (str, "needs the methods"),
    ],
)
def test_each_way_of_breaking_the_protocol_is_named(database, shop, problem):
    with pytest.raises(ConformanceError, match=problem):
        check_shop(shop(database), IDS)


def test_a_shop_that_hides_an_outage_fails(database):
    with pytest.raises(ConformanceError, match="must raise when the system is down"):
        check_shop(StoredOrders(database), IDS, unreachable=NoParcels(database))


def test_the_http_example_conforms_and_a_refund_goes_through_it():
    model = ScriptedModel([call("apply_refund", order_id="A1001", kind="quality", reason="It leaks")])
    with order_system() as url, Agent(model=model, shop=HttpShop(url, TOKEN)) as agent:
        check_shop(HttpShop(url, TOKEN), ["A1001", "A1002", "A1003"], unreachable=HttpShop(url, "wrong"))
        asked = agent.ask("Refund A1001, it leaks", thread="t", customer="u7")
        agent.confirm(asked.pending.id, thread="t", customer="u7")
        assert [refund.amount for refund in agent.shop.refunds("A1001")] == [238]
