import pytest

from kefu import Agent
from kefu.channels import worker
from kefu.testing import ScriptedModel
from kefu_tools.services import outbox
from tests.agent.channels.stand_ins import ChatwootStandIn, WeChatStandIn
from tests.agent.server.serving import Site


@pytest.fixture
def chatwoot(opened):
    return opened.enter_context(ChatwootStandIn())


@pytest.fixture
def wechat(opened):
    return opened.enter_context(WeChatStandIn())


@pytest.fixture(params=["chatwoot", "wechat"])
def service(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def connect(opened, monkeypatch):
    """`connect(service, script)` serves an agent behind a stand-in, with short waits. It returns the site."""
    monkeypatch.setattr("kefu.delivery._POLL_SECONDS", 0.05)
    monkeypatch.setattr(worker, "_POLL_SECONDS", 0.05)
    monkeypatch.setattr(worker, "_LONGEST_WAIT", 0.02)
    monkeypatch.setattr(worker, "_PATIENCE_SECONDS", 0.2)
    monkeypatch.setattr(outbox, "_FIRST_WAIT", 0.1)

    def connect(service, script=(), *, respond=None, strategy="tools", **settings):
        settings = {service.name: service.settings, "server": {"guests": True}} | settings
        agent = opened.enter_context(Agent(strategy, model=ScriptedModel(script, respond=respond), settings=settings))
        site = opened.enter_context(Site(agent))
        service.kefu = site.url
        return site

    return connect
