"""The weather and the web. Until it is configured, each tool says that it can't look."""

import logging
from typing import Any

from kefu_tools.contract.declare import ShopTool, Span, Words, shop_tool
from kefu_tools.contract.errors import UnavailableError
from kefu_tools.contract.results import Caller, Line, Result, Source
from kefu_tools.language import Language, say, show_date, show_list
from kefu_tools.services.lookup_settings import WeatherSettings, WebSettings
from kefu_tools.services.searxng import Page, Searxng
from kefu_tools.services.weather import CREDIT_URL, Forecast, OpenMeteo, Place

logger = logging.getLogger("kefu.lookups")

_MAX_TITLE, _MAX_EXCERPT, _MAX_GIST = 100, 300, 120


def _unavailable(caller: Caller, service: str, error: UnavailableError) -> Result:
    logger.warning("%s", error)
    return Result(outcome="unavailable", text=say(caller.language, f"lookups.{service}.unavailable"))


def _sky(code: int | None, language: Language) -> str:
    return str(say.entry(language, "lookups.sky").get(str(code), say(language, "lookups.weather.unknown_sky")))


def _weather(caller: Caller, place: Place, forecast: Forecast) -> Result:
    language, now, daily = caller.language, forecast.current, forecast.daily
    where = show_list(list(dict.fromkeys(filter(None, (place.name, place.admin1, place.country)))), language)
    current: dict[str, Any] = {"sky": _sky(now.weather_code, language), "celsius": now.temperature_2m}
    gist = f"{place.name} now: {_sky(now.weather_code, 'en')}, {now.temperature_2m:g}°C"
    # It names the place, so a reply about another day needs it too.
    lines, days = [Line(text=say(language, "lookups.weather.now", place=where, **current), gist=gist, always=True)], []
    columns = daily.time, daily.weather_code, daily.temperature_2m_min, daily.temperature_2m_max
    for day, code, low, high in zip(*columns, strict=False):
        if low is not None and high is not None:
            outlook = {"sky": _sky(code, language), "low": low, "high": high}
            days.append({"date": day.isoformat(), **outlook})
            text = say(language, "lookups.weather.day", date=show_date(day, language), **outlook)
            when = {0: "today, ", 1: "tomorrow, "}.get((day - now.time.date()).days, "")
            lines.append(Line(text=text, gist=f"{when}{day:%A}: {_sky(code, 'en')}, {low:g} to {high:g}°C"))
    lines.append(Line(text=say(language, "lookups.weather.credit", url=CREDIT_URL), gist="credit", always=True))
    return Result(
        data={
            "place": where,
            "local_time": f"{now.time:%Y-%m-%d %H:%M}",
            **current,
            "days": days,
            "credit": CREDIT_URL,
        },
        text="\n".join(line.text for line in lines),
        lines=tuple(lines),
        sources=(Source(kind="weather", ref=where, title="Open-Meteo", url=CREDIT_URL, at=caller.now),),
    )


def _clipped(text: str | None, limit: int) -> str:
    """On one line, and never cut inside a figure."""
    line = " ".join((text or "").split())
    return line if len(line) <= limit else line[:limit].rstrip("0123456789.,") + "…"


def _pages(caller: Caller, pages: list[Page]) -> Result:
    found = [
        {
            "title": _clipped(page.title, _MAX_TITLE),
            "excerpt": _clipped(page.content, _MAX_EXCERPT),
            "url": page.url or "",
        }
        for page in pages
    ]
    lines = [Line(text=say(caller.language, "lookups.web.found"), gist="from other sites, unchecked", always=True)]
    for page in found:
        form = "link" if not page["excerpt"] else "page" if page["title"] else "answer"
        gist = _clipped(page["excerpt"] or page["title"], _MAX_GIST)
        lines.append(Line(text=say(caller.language, f"lookups.web.{form}", **page).strip(), gist=gist))
    return Result(
        data={"untrusted_pages": found},
        text="\n".join(line.text for line in lines),
        lines=tuple(lines),
        sources=tuple(
            Source(
                kind="web", ref=page["url"] or "SearXNG", title=page["title"], url=page["url"] or None, at=caller.now
            )
            for page in found
        ),
    )


def lookup_tools(weather: WeatherSettings, web: WebSettings) -> list[ShopTool]:
    """Only those that are set up."""
    tools = []
    if weather.enabled:
        tools.append(_weather_tool(OpenMeteo(weather)))
    if web.searxng_url:
        tools.append(_search_tool(Searxng(web.searxng_url, web.timeout), web.results))
    return tools


def _weather_tool(forecasts: OpenMeteo) -> ShopTool:
    @shop_tool()
    def get_weather(caller: Caller, city: Span) -> Result:
        """The weather in a city, now and for three days."""
        try:
            if place := forecasts.place(city, caller.language):
                return _weather(caller, place, forecasts.forecast(place))
        except UnavailableError as error:
            return _unavailable(caller, "weather", error)
        return Result(outcome="not_found", text=say(caller.language, "lookups.weather.not_found"))

    return get_weather


def _search_tool(engine: Searxng, most: int) -> ShopTool:
    @shop_tool()
    def web_search(caller: Caller, query: Words) -> Result:
        """Search the web for facts from outside the shop."""
        try:
            if pages := engine.search(query, caller.language):
                return _pages(caller, pages[:most])
        except UnavailableError as error:
            return _unavailable(caller, "web", error)
        return Result(outcome="not_found", text=say(caller.language, "lookups.web.not_found"))

    return web_search
