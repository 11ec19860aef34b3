import os
from functools import partial
from pathlib import Path

import pytest

from kefu_tools.importers.products import import_products
from kefu_tools.products.catalog import Catalog
from kefu_tools.products.demo import add_demo_products
from kefu_tools.products.tools import product_tools
from kefu_tools.shop.settings import ShopSettings
from kefu_tools.store.database import Database
from tests.conftest import NOW
from tests.tool_calls import run_tool


@pytest.fixture(scope="session")
def sqlite_database(tmp_path_factory):
    database = Database(f"sqlite:///{tmp_path_factory.mktemp('products')}/kefu.db")
    yield database
    database.close()


@pytest.fixture
def catalog(sqlite_database):
    """Empty. On PostgreSQL if the test asks for `each_database` first."""
    url = os.environ.get("KEFU_DATABASE_URL")
    opened = Catalog(Database(url) if url else sqlite_database)
    yield opened
    opened.remove([product.id for product in opened.some(10_000)])
    opened.database.close()


@pytest.fixture
def demo(catalog):
    add_demo_products(catalog, NOW)
    return catalog


@pytest.fixture
def use(catalog):
    return partial(run_tool, product_tools(catalog, ShopSettings()))


@pytest.fixture
def load(catalog):
    def run(text, now=NOW, encoding="utf-8", **options):
        Path("goods.csv").write_text(text, encoding=encoding)
        return import_products(catalog, [Path("goods.csv")], ShopSettings(), now, **options)

    return run
