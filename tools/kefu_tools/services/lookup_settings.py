"""The `[weather]` and `[web]` tables of kefu.toml."""

from typing import Annotated

from pydantic import Field, SecretStr

from kefu_tools.contract.results import Record

Url = Annotated[str, Field(pattern=r"^https?://\S+$")]


class WeatherSettings(Record):
    """Open-Meteo's free tier is for non-commercial use only. With an `api_key`, its paid hosts are the default."""

    enabled: bool = False
    api_key: SecretStr | None = None
    geocoding_url: Url | None = None
    forecast_url: Url | None = None
    timeout: float = Field(default=4, gt=0)


class WebSettings(Record):
    """`searxng_url` is the root of a SearXNG instance that has the `json` format switched on."""

    searxng_url: Url | None = None
    results: int = Field(default=3, ge=1, le=10)
    timeout: float = Field(default=8, gt=0)
