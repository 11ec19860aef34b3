"""Forecasts from Open-Meteo: its geocoding API finds the place, and its forecast API gives the weather there.

The data is licensed CC BY 4.0 (https://open-meteo.com/en/license), so the tool's result carries the credit and a link.
"""

import logging
import re
from datetime import date, datetime

from pydantic import BaseModel

from kefu_tools.language import Language
from kefu_tools.services.json_service import JsonService
from kefu_tools.services.lookup_settings import WeatherSettings

CREDIT_URL = "https://open-meteo.com/"
_DAYS = 3
# The most that it gives. It filters by region, as in `Paris, Texas`, only after it has counted.
_CANDIDATES = 100
# A small model may copy more of the message than the city's name.
_NOT_THE_PLACE = re.compile(
    r"^.*\bin | (?:today|tomorrow|(?:right )?now|weather)\b.*"
    r"|请问|(?:帮我)?查(?:一下|询)|[今明后]天|现在|的?(?:天气|气温).*|[?？]"
)
_SUFFIX = re.compile("(?<=..)[市县区]$")


class Place(BaseModel):
    name: str
    latitude: float
    longitude: float
    admin1: str = ""
    country: str = ""
    population: int | None = None


class _Places(BaseModel):
    results: list[Place] = []  # Left out when nothing matches.


class Current(BaseModel):
    """`time` is local to the place."""

    time: datetime
    temperature_2m: float
    weather_code: int | None = None


class Daily(BaseModel):
    """Parallel lists, with null where a weather model has no value."""

    time: list[date]
    weather_code: list[int | None]
    temperature_2m_min: list[float | None]
    temperature_2m_max: list[float | None]


class Forecast(BaseModel):
    current: Current
    daily: Daily


def _hide_key(record: logging.LogRecord) -> bool:
    """Open-Meteo takes its key in the URL, and httpx2 logs each URL."""
    if "apikey=" in (message := record.getMessage()):
        record.msg, record.args = re.sub(r"apikey=[^&\s]+", "apikey=***", message), ()
    return True


class OpenMeteo:
    def __init__(self, settings: WeatherSettings) -> None:
        self._key = {"apikey": settings.api_key.get_secret_value()} if settings.api_key else {}
        prefix = "customer-" if self._key else ""
        self.geocoding_url = settings.geocoding_url or f"https://{prefix}geocoding-api.open-meteo.com/v1/search"
        self.forecast_url = settings.forecast_url or f"https://{prefix}api.open-meteo.com/v1/forecast"
        self._service = JsonService("Open-Meteo", settings.timeout, {429: "Its limit on calls is used up."})
        if self._key:
            logging.getLogger("httpx2").addFilter(_hide_key)

    def place(self, city: str, language: Language) -> Place | None:
        city = city.replace("，", ",")
        # Chinese names are matched in Chinese, and some are listed without their 市.
        language = language if city.isascii() else "zh"
        city = _NOT_THE_PLACE.sub("", city).strip() or city
        for name in dict.fromkeys([city, _SUFFIX.sub("", city)]):
            query = {"name": name, "count": str(_CANDIDATES), "language": language, **self._key}
            if found := self._service.get(self.geocoding_url, query, _Places).results:
                # It ranks villages called 北京 above 北京市.
                namesakes = [each for each in found if _SUFFIX.sub("", each.name) == _SUFFIX.sub("", name)]
                return max(namesakes or found[:1], key=lambda place: place.population or 0)
        return None

    def forecast(self, place: Place) -> Forecast:
        query: dict[str, str | float] = {
            "latitude": place.latitude,
            "longitude": place.longitude,
            "current": "temperature_2m,weather_code",
            "daily": "weather_code,temperature_2m_min,temperature_2m_max",
            "timezone": "auto",
            "forecast_days": _DAYS,
        }
        return self._service.get(self.forecast_url, query | self._key, Forecast)
