"""Settings: arguments first, then the environment and `.env`, then `kefu.toml` in the home."""

import os
import tomllib
from pathlib import Path
from typing import Any, Literal

from dotenv import dotenv_values
from pydantic import AwareDatetime, Field, SecretStr, ValidationError

from kefu.models.settings import EmbeddedSettings
from kefu.server.settings import ServerSettings
from kefu_graphs.limits import Limits
from kefu_graphs.small_model.aids import Aids
from kefu_tools.contract.errors import SettingsError
from kefu_tools.contract.results import Record
from kefu_tools.knowledge.settings import KnowledgeSettings
from kefu_tools.services.lookup_settings import WeatherSettings, WebSettings
from kefu_tools.services.shop_settings import Kuaidi100Settings, WebhookSettings
from kefu_tools.shop.settings import ShopSettings

StrategyName = Literal["tools", "react", "react-json", "act", "cot"]
_OPENAI_NAMES = {"OPENAI_BASE_URL": "base_url", "OPENAI_API_KEY": "api_key"}


class Settings(Record):
    """Each field can be set as `KEFU_NAME`, and each field of a table as `KEFU_TABLE__NAME`."""

    home: Path
    model: str | None = None
    base_url: str | None = Field(default=None, pattern=r"^https?://\S+$")
    api_key: SecretStr | None = None
    strategy: StrategyName = "tools"
    now: AwareDatetime | None = None
    database_url: SecretStr | None = None
    read_only: bool = False
    shop: ShopSettings = Field(default_factory=ShopSettings)
    limits: Limits = Limits()
    aids: Aids = Aids()
    embedded: EmbeddedSettings = EmbeddedSettings()
    knowledge: KnowledgeSettings = KnowledgeSettings()
    weather: WeatherSettings = WeatherSettings()
    web: WebSettings = WebSettings()
    kuaidi100: Kuaidi100Settings = Kuaidi100Settings()
    webhook: WebhookSettings = WebhookSettings()
    server: ServerSettings = ServerSettings()


def _merge(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for name, value in over.items():
        both_tables = isinstance(value, dict) and isinstance(base.get(name), dict)
        merged[name] = _merge(base[name], value) if both_tables else value
    return merged


def _from_environment() -> dict[str, Any]:
    try:
        from_file = dotenv_values(".env", encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise SettingsError(".env is not UTF-8 text. Save it as UTF-8.") from None
    found: dict[str, Any] = {}
    for name, value in [*from_file.items(), *os.environ.items()]:
        path = name.removeprefix("KEFU_").lower().split("__") if name.startswith("KEFU_") else [_OPENAI_NAMES.get(name)]
        if value and path[0] in Settings.model_fields:
            nested: Any = value
            for part in reversed(path):
                nested = {part: nested}
            found = _merge(found, nested)
    return found


def _from_file(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except UnicodeDecodeError:
        raise SettingsError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, OSError) as error:
        raise SettingsError(f"Cannot read {path}: {error}") from None


def load_settings(**arguments: Any) -> Settings:
    """An argument that is None counts as not given. A dict is merged into its table."""
    given = _merge(_from_environment(), {name: value for name, value in arguments.items() if value is not None})
    home = Path(given.get("home", "~/.kefu")).expanduser().absolute()
    try:
        return Settings.model_validate(_merge(_from_file(home / "kefu.toml"), given) | {"home": home})
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(str(part) for part in first["loc"])
        cause = "there is no such setting" if first["type"] == "extra_forbidden" else first["msg"]
        variable = next((v for v, field in _OPENAI_NAMES.items() if field == name), f"KEFU_{name.replace('.', '__')}")
        raise SettingsError(f"Bad setting {name} ({variable.upper()}, or kefu.toml): {cause}.") from None
