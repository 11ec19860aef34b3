"""The mock executes each request on Shopify's schema, which is not in this repository. To fetch it and run the tests:

    npm pack @shopify/dev-mcp@1.16.0
    tar xzf shopify-dev-mcp-1.16.0.tgz package/dist/data/admin_2026-10.json.gz
    export KEFU_TEST_SHOPIFY_SCHEMA=$PWD/package/dist/data/admin_2026-10.json.gz
    pytest -m slow tests/tools/connectors/shopify

That copy is the release candidate of 2026-10. Without it, the tests that need the mock are skipped.
"""

import gzip
import json
import os
from contextlib import ExitStack, closing

import pytest

from kefu_tools.connectors.shopify.settings import ShopifySettings
from kefu_tools.connectors.shopify.shop import Shopify
from tests.tools.connectors.shopify.mock import TOKEN, MockShopify


@pytest.fixture(scope="session")
def schema():
    """Shopify's published schema. The top of this file says how to fetch it."""
    from graphql import build_client_schema

    if not (path := os.environ.get("KEFU_TEST_SHOPIFY_SCHEMA")):
        pytest.skip("KEFU_TEST_SHOPIFY_SCHEMA does not name Shopify's schema.")
    with gzip.open(path) as file:
        published = json.load(file)
    return build_client_schema(published.get("data", published), assume_valid=True)


@pytest.fixture
def mock(schema):
    with MockShopify(schema) as server:
        yield server


@pytest.fixture
def store(mock):
    return mock.store


@pytest.fixture
def waits():
    return []


@pytest.fixture
def connect(mock, waits):
    def connect(**credentials):
        settings = ShopifySettings(shop=mock.url, **credentials or {"token": TOKEN})
        return stack.enter_context(closing(Shopify(settings, sleep=waits.append)))

    with ExitStack() as stack:
        yield connect


@pytest.fixture
def shop(connect):
    return connect()
