"""A home: the folder that holds one shop's settings and data, opened without a model or a graph."""

from collections.abc import Mapping
from datetime import UTC, datetime, time
from functools import cached_property
from types import TracebackType
from typing import TYPE_CHECKING, Any, Self

from kefu.settings import Settings
from kefu.wording import load_wording
from kefu_tools.contract.errors import SettingsError
from kefu_tools.knowledge.base import Knowledge
from kefu_tools.knowledge.demo import DEMO_ORIGIN, add_demo_articles
from kefu_tools.products.demo import add_demo_products
from kefu_tools.requests.demo import DEMO_REQUESTS
from kefu_tools.shop.demo import demo_orders, demo_refund
from kefu_tools.shop.protocol import Connector, Shop, Tracker
from kefu_tools.shop.settings import BusinessHours, ShopSettings
from kefu_tools.store.database import Database
from kefu_tools.store.orders import StoredOrders
from kefu_tools.store.restores import notice_restore
from kefu_tools.store.store import Store
from kefu_tools.teaching.taught import Taught

if TYPE_CHECKING:
    from kefu_tools.services.outbox import Outbox
    from kefu_tools.teaching.lessons import Lessons

_NO_DEMO_ARTICLES = "no_demo_articles"
_CACHE_SECONDS = 5


def connect(settings: Settings) -> Connector | None:
    """The platform that the settings name, if any. No request is made yet."""
    if settings.woocommerce.url and settings.shopify.shop:
        raise SettingsError("Both [woocommerce] and [shopify] are set. A home has one shop.")
    if settings.woocommerce.url:
        from kefu_tools.connectors.woocommerce.shop import WooCommerce

        return WooCommerce(settings.woocommerce)
    if settings.shopify.shop:
        from kefu_tools.connectors.shopify.shop import Shopify

        return Shopify(settings.shopify)
    return None


def _tracker(settings: Settings) -> Tracker | None:
    if not (settings.kuaidi100.customer or settings.kuaidi100.key):
        return None
    from kefu_tools.services.kuaidi100 import Kuaidi100

    return Kuaidi100(settings.kuaidi100)


def _with_demo_defaults(shop: ShopSettings) -> ShopSettings:
    """What the demo's articles promise, wherever the settings are silent."""
    policy = shop.policy.model_copy(update={"return_postage": shop.policy.return_postage or "shop_if_faulty"})
    requests = shop.requests if "requests" in shop.model_fields_set else DEMO_REQUESTS
    hours = shop.hours if shop.hours.are_set else BusinessHours(opens=time(9), closes=time(21))
    return shop.model_copy(update={"policy": policy, "requests": requests, "hours": hours})


class Home:
    """A new home gets the demo shop, unless it is `empty` or has an order system of its own."""

    def __init__(self, settings: Settings, *, shop: Shop | None = None, empty: bool = False) -> None:
        self.settings = settings
        try:
            settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise SettingsError(f"Cannot use {settings.home} as the home: {error.strerror}.") from error
        wording = load_wording(settings.home)
        url = settings.database_url
        self.database = Database(url.get_secret_value() if url else f"sqlite:///{settings.home / 'kefu.db'}")
        self._connector = None if shop else connect(settings)
        shop = shop or self._connector
        self._has_own_system = shop is not None
        cache_seconds = _CACHE_SECONDS if self._connector else 0
        self.store = Store(
            self.database, settings.shop, self._now, shop, _tracker(settings), wording, self._listeners, cache_seconds
        )
        self.knowledge = Knowledge(self.database, settings.knowledge, self._now)
        self.taught = Taught(self.database, self.knowledge)
        self.catalog = self.store.catalog
        if self.database.flag("data") is None:
            self._create(demo=not empty and shop is None)
        notice_restore(self.database, self._now())
        self.match_demo_articles()
        if self.is_demo:
            self.store.settings = _with_demo_defaults(settings.shop)

    @cached_property
    def outbox(self) -> "Outbox":
        from kefu.delivery import make_outbox

        writes = self.store.ledger.writes
        if not (writes.kinds or writes.takes_notes):
            return make_outbox(self.settings, self.store)
        from kefu_tools.writeback.destination import Platform

        return make_outbox(self.settings, self.store, Platform(self.store))

    @cached_property
    def lessons(self) -> "Lessons":
        from kefu_tools.teaching.lessons import Lessons

        return Lessons(self.store, self.knowledge, self.taught)

    @property
    def is_demo(self) -> bool:
        """Whether the home holds the demo shop and nothing imported."""
        return not self._has_own_system and self.database.flag("data") == "demo"

    @property
    def shop_name(self) -> str:
        """Empty for a real shop that has set no name, since the default is the demo's."""
        shop = self.settings.shop
        return shop.name if self.is_demo or "name" in shop.model_fields_set else ""

    def match_demo_articles(self) -> None:
        """Keep the demo's articles only while the home is the demo, or a real shop would quote its policy."""
        # The flag says that they were taken out. An order system of one's own may be gone the next time.
        if self.is_demo == (not self.database.flag(_NO_DEMO_ARTICLES)):
            return
        with self.database.write("create"):
            if self.is_demo:
                add_demo_articles(self.knowledge)
            else:
                self.knowledge.replace({DEMO_ORIGIN: []}, embed=False)
            self.database.set_flag(_NO_DEMO_ARTICLES, "" if self.is_demo else "yes")

    def _listeners(self, event: str, payload: Mapping[str, Any]) -> list[str]:
        return self.outbox.listeners(event, payload)

    def _now(self) -> datetime:
        return self.settings.now or datetime.now(UTC)

    def _create(self, *, demo: bool) -> None:
        with self.database.write("create"):
            if self.database.flag("data") is not None:
                return
            if demo:
                now = self.store.now()
                StoredOrders(self.database).save(demo_orders(now))
                self.store.ledger.restore(demo_refund(now))
                add_demo_articles(self.knowledge)
                add_demo_products(self.catalog, now)
            self.database.set_flag("data", "demo" if demo else "own")

    def close(self) -> None:
        self.catalog.close()
        if self._connector:
            self._connector.close()
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.close()
