import os
import shutil
from contextlib import ExitStack

import pytest

from kefu import Agent
from kefu.testing import ScriptedModel
from tests.agent.server.serving import Site
from tests.agent.server.shop_page import ShopPage
from tests.loopback import Loopback

LOCAL = ("http://127.0.0.1:", "data:", "blob:")
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture
def serve():
    """`serve(script, ...)` runs a scripted agent under uvicorn, on a loopback port."""
    with ExitStack() as stack:

        def open_site(script=(), *, respond=None, demo=False, **arguments):
            agent = stack.enter_context(Agent(model=ScriptedModel(script, respond=respond), **arguments))
            return stack.enter_context(Site(agent, demo=demo))

        yield open_site


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    playwright.expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        sandbox = os.geteuid() != 0
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS, chromium_sandbox=sandbox)


@pytest.fixture
def visit(serve, browser):
    """Opens pages, and afterwards checks that none threw, broke its policy or asked another host for anything."""
    contexts, faults = [], []

    def open_page(url, *, prepare=None, **options):
        contexts.append(browser.new_context(**{"locale": "en-US"} | options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(LOCAL) or faults.append(sent.url))
        if prepare:
            prepare(page)
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def embed(serve, visit):
    with Loopback() as host:
        origin = f"http://127.0.0.1:{host.server_port}"

        def open_shop(script=(), *, prepare=None, viewport=None, **server):
            site = serve(script, settings={"server": {"allowed_origins": [origin], **server}})
            return ShopPage(site, visit(origin, prepare=prepare, viewport=viewport))

        yield open_shop
