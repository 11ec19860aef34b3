import logging

import pytest

from kefu_tools.lookups.tools import lookup_tools
from kefu_tools.services.lookup_settings import WeatherSettings, WebSettings
from kefu_tools.services.weather import OpenMeteo
from tests.lookup_mocks import GOLD, LookupMocks
from tests.tool_calls import run_tool

BOTH = pytest.mark.parametrize(
    ("tool", "args"), [("get_weather", {"city": "Beijing"}), ("web_search", {"query": "gold"})]
)


@pytest.fixture
def mocks():
    with LookupMocks() as server:
        yield server


def tools(mocks, timeout=5, **weather):
    return lookup_tools(
        WeatherSettings(**mocks.settings["weather"], **weather, timeout=timeout),
        WebSettings(**mocks.settings["web"], timeout=timeout),
    )


def test_a_lookup_that_is_not_set_up_is_not_offered():
    assert lookup_tools(WeatherSettings(), WebSettings()) == []


def test_the_forecast_is_the_services_and_credits_it(mocks):
    result = run_tool(tools(mocks), "get_weather", city="Beijing")
    assert result.text.splitlines() == [
        "Beijing, China: partly cloudy, 31.4°C now.",
        "- 29 June 2026: partly cloudy, 22 to 33.1°C",
        "- 30 June 2026: moderate rain, 20.5 to 27°C",
        "Weather data by Open-Meteo: https://open-meteo.com/",
    ]
    assert (mocks.queries[1]["latitude"], mocks.queries[1]["longitude"]) == ("39.9075", "116.39723")


@pytest.mark.parametrize(
    ("language", "city"), [("zh", "北京市"), ("zh", "明天北京的天气"), ("en", "rain in Beijing today")]
)
def test_a_city_is_found_among_the_words_around_it(mocks, language, city):
    assert "31.4°C" in run_tool(tools(mocks), "get_weather", language, city=city).text


def test_an_unknown_place_or_topic_is_not_found(mocks):
    assert run_tool(tools(mocks), "get_weather", city="Atlantis").outcome == "not_found"
    assert run_tool(tools(mocks), "web_search", query="Atlantis").outcome == "not_found"


def test_a_key_goes_with_each_request_and_into_no_log(mocks, caplog):
    with caplog.at_level(logging.INFO):
        run_tool(tools(mocks, api_key="s3cret"), "get_weather", city="Beijing")
    assert [query["apikey"] for query in mocks.queries] == ["s3cret", "s3cret"]
    assert "apikey=***" in caplog.text
    assert "s3cret" not in caplog.text


def test_a_key_selects_the_paid_hosts():
    assert OpenMeteo(WeatherSettings(api_key="k")).forecast_url == "https://customer-api.open-meteo.com/v1/forecast"
    assert OpenMeteo(WeatherSettings()).geocoding_url == "https://geocoding-api.open-meteo.com/v1/search"


@BOTH
@pytest.mark.parametrize("fault", [(500, b""), (429, {"error": True}), (200, b"<html>"), (200, {"results": 1}), "hang"])
def test_an_outage_is_never_reported_as_not_found(mocks, tool, args, fault):
    mocks.fault = fault
    assert run_tool(tools(mocks, timeout=0.05 if fault == "hang" else 5), tool, **args).outcome == "unavailable"


def test_web_results_are_quoted_with_their_links(mocks):
    result = run_tool(tools(mocks), "web_search", query="!!price of gold")
    assert f"“{GOLD['content']}” {GOLD['url']}" in result.text
    assert [source.url for source in result.sources] == [GOLD["url"]]
    assert mocks.queries[0]["q"] == "price of gold"


def test_only_a_few_short_web_links_are_passed_on(mocks):
    long = GOLD | {"content": "x" * 297 + " 12,345"}
    mocks.fault = 200, {"results": [{"url": "magnet:?xt=1", "title": "File"}, *[long] * 9]}
    pages = run_tool(tools(mocks), "web_search", query="gold").data["untrusted_pages"]
    assert [page["url"] for page in pages] == [GOLD["url"]] * 3
    assert pages[0]["excerpt"].endswith("x …")


def test_no_results_because_the_engines_failed_is_an_outage(mocks):
    mocks.fault = 200, {"results": [], "unresponsive_engines": [["bing", "timeout"]]}
    assert run_tool(tools(mocks), "web_search", query="gold").outcome == "unavailable"


def test_the_log_tells_the_shop_to_switch_json_on(mocks, caplog):
    mocks.fault = 403, b"Forbidden"
    run_tool(tools(mocks), "web_search", query="gold")
    assert "search.formats" in caplog.text


@pytest.mark.parametrize(
    ("city", "place"),
    [("Paris, Texas", "Texas"), ("Paris，Texas", "Texas"), ("Paris", "France"), ("北京", "北京市, 中国")],
)
def test_of_places_with_one_name_the_named_region_or_else_the_largest_is_meant(mocks, city, place):
    assert place in run_tool(tools(mocks), "get_weather", city=city).data["place"]


def test_a_price_limit_in_a_query_is_not_taken_for_a_timeout(mocks):
    run_tool(tools(mocks), "web_search", query="gold ring <500 !<3")
    assert mocks.queries[0]["q"] == "gold ring < 500 < 3"


@pytest.mark.parametrize(
    "answer", ["1 USD = 7.1 CNY", {"answer": "1 USD = 7.1 CNY", "url": None, "engine": "currency"}]
)
def test_direct_answers_and_infoboxes_come_first_and_count_as_found(mocks, answer):
    box = {"infobox": "Yuan", "id": "Q1", "content": "A currency.", "urls": [{"url": "https://wiki.example/yuan"}]}
    others = {"infoboxes": [box], "unresponsive_engines": [["bing", "timeout"]]}
    mocks.fault = 200, {"results": [], "answers": [answer, {"template": "answer/weather.html"}], **others}
    assert run_tool(tools(mocks), "web_search", query="usd in cny").text.splitlines()[1:] == [
        "- “1 USD = 7.1 CNY”",
        "- Yuan: “A currency.” https://wiki.example/yuan",
    ]


def test_a_reply_that_picks_lines_keeps_the_place_the_credit_and_the_caveat(mocks):
    weather = run_tool(tools(mocks), "get_weather", "zh", city="北京")
    assert [line.always for line in weather.lines] == [True, False, False, True]
    assert weather.lines[2].gist == "tomorrow, Tuesday: moderate rain, 20.5 to 27°C"
    caveat, page = run_tool(tools(mocks), "web_search", query="gold").lines
    assert (caveat.always, page.always, page.gist) == (True, False, GOLD["content"])
