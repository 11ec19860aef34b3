import pytest

from kefu.home import Home
from kefu.settings import load_settings
from kefu.testing import call
from kefu_tools.contract.errors import SettingsError
from tests.agent.server.serving import MESSAGES, events


def demo_client(site, who):
    return site.client(site.anyone.post(f"/demo/tokens/{who}").json()["token"])


def test_the_demo_streams_the_trace_of_ones_own_thread(serve):
    site = serve([call("query_order", order_id="88231"), "It was delivered."], demo=True)
    customer = demo_client(site, "c1001")
    sent = events(customer.post("/demo/threads/t1/messages", json={"text": "Where is 88231?"}))
    assert [name for name, _ in sent] == ["progress", "step", "reply"]
    assert sent[1][1] == customer.get("/demo/threads/t1/turns").json()[0]["reply"]["steps"][0]
    assert demo_client(site, "c1002").get("/demo/threads/t1/turns").status_code == 403
    assert "observation" not in customer.get(MESSAGES).text
    assert site.anyone.post("/demo/tokens/c9999").status_code == 404


def test_an_ordinary_server_has_no_demo_routes_and_takes_no_demo_token(serve):
    site = serve()
    assert site.anyone.post("/demo/tokens/c1001").status_code == 404
    assert site.customer.get("/demo/threads/t1/turns").status_code == 404
    assert site.client(site.token("staff", role="staff", demo=True)).get("/v1/staff/tickets").status_code == 401


def test_the_demo_refuses_to_start_on_a_real_shop(serve):
    Home(load_settings(), empty=True).close()
    with pytest.raises(SettingsError, match="real shop's data"):
        serve(demo=True)


def test_the_demo_closes_when_data_is_imported_while_it_runs(serve):
    site = serve(demo=True)
    customer, staff = demo_client(site, "c1001"), demo_client(site, "staff")
    site.agent.home.database.set_flag("data", "own")
    responses = [
        site.anyone.get("/"),
        site.anyone.post("/demo/tokens/c1001"),
        customer.post(MESSAGES, json={"text": "List my orders"}),
        customer.get("/demo/threads/t1/turns"),
        staff.get("/v1/staff/tickets"),
    ]
    assert [response.status_code for response in responses] == [403] * 5


def test_only_the_demos_trace_has_the_requests(serve):
    site = serve([call("query_order", order_id="88231"), "It was delivered."], demo=True)
    customer = demo_client(site, "c1001")
    customer.post("/demo/threads/t1/messages", json={"text": "Where is 88231?"})
    calls = customer.get("/demo/threads/t1/turns").json()[0]["model_calls"]
    assert [(call["step"], dict(call["request"])["user"][-15:]) for call in calls] == [
        (0, "Where is 88231?"),
        (1, "Where is 88231?"),
    ]
    assert calls[1]["output"] == "It was delivered."
    for_staff = demo_client(site, "staff").get("/v1/staff/threads/t1").text
    assert "It was delivered." in for_staff and "search_knowledge" not in for_staff
