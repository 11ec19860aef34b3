"""Settings: arguments first, then the environment and `.env`, then `kefu.toml` in the home."""

import re
import tomllib
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AliasChoices, AwareDatetime, BeforeValidator, Field, SecretStr, ValidationError
from pydantic_settings import (
    BaseSettings,
    ForceDecode,
    InitSettingsSource,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
)
from pydantic_settings import SettingsError as UnreadableVariable

from kefu.channels.settings import ChatwootSettings, SmtpSettings, WeChatSettings
from kefu.mcp_settings import McpServer
from kefu.models.settings import EmbeddedSettings
from kefu.server.settings import ServerSettings
from kefu_graphs.limits import Limits
from kefu_graphs.middleware.small_model.aids import Aids
from kefu_graphs.replies.settings import ReplySettings
from kefu_tools.connectors.shopify.settings import ShopifySettings
from kefu_tools.connectors.woocommerce.settings import WooCommerceSettings
from kefu_tools.contract.errors import SettingsError
from kefu_tools.contract.results import Record
from kefu_tools.knowledge.settings import KnowledgeSettings
from kefu_tools.services.lookup_settings import WeatherSettings, WebSettings
from kefu_tools.services.shop_settings import Kuaidi100Settings, Listed, WebhookSettings
from kefu_tools.shop.settings import ShopSettings

StrategyName = Literal["tools", "react", "react-json", "plan", "rewoo", "act", "cot", "router", "auto"]
_HOME = Path("~/.kefu")
_OPENAI_VARIABLES = {"base_url": "OPENAI_BASE_URL", "api_key": "OPENAI_API_KEY"}


def _absolute(path: Path) -> Path:
    return path.expanduser().absolute()


def _switches(fields: dict[str, Any]) -> dict[str, Any]:
    """`KEFU_EXTRA_BODY__NAME=false` arrives as text, which a server would take for true."""
    return {name: value == "true" if value in ("true", "false") else value for name, value in fields.items()}


def _split_names(value: object) -> object:
    return re.findall(r"[\w.-]+", value) if isinstance(value, str) else value


def _either_variable(name: str) -> AliasChoices:
    return AliasChoices(f"KEFU_{name.upper()}", _OPENAI_VARIABLES[name])


class ToolSettings(Record):
    """The `[tools]` table. In the environment, `off` is a list of names with commas between them."""

    off: Annotated[tuple[str, ...], BeforeValidator(_split_names)] = ()


class Settings(BaseSettings):
    """Each field can be set as `KEFU_NAME`, and each field of a table as `KEFU_TABLE__NAME`.

    An empty variable counts as unset. An unknown setting in the file, or in a table, is an error.
    `model_fields_set` tells a strategy that was chosen from the default one.
    """

    model_config = SettingsConfigDict(
        frozen=True,
        validate_by_name=True,
        loc_by_alias=False,
        env_prefix="KEFU_",
        env_nested_delimiter="__",
        env_ignore_empty=True,
        enable_decoding=False,
        env_file=".env",
        env_file_encoding="utf-8-sig",
        dotenv_filtering="only_existing",
    )

    home: Annotated[Path, AfterValidator(_absolute)] = _HOME
    model: str | None = None
    base_url: str | None = Field(default=None, pattern=r"^https?://\S+$", validation_alias=_either_variable("base_url"))
    api_key: SecretStr | None = Field(default=None, validation_alias=_either_variable("api_key"))
    reasoning_effort: str | None = Field(default=None, description="of a hosted model, in its server's own words")
    extra_body: Annotated[dict[str, Any], ForceDecode, AfterValidator(_switches)] = {}
    use_responses_api: bool = Field(default=False, description="if false, not until the server asks for it")
    strategy: StrategyName = "tools"
    agent: str | None = Field(default=None, pattern=r"^[\w.]+:\w+$", description="module:function")
    now: AwareDatetime | None = None
    database_url: SecretStr | None = None
    read_only: bool = False
    shop: ShopSettings = Field(default_factory=ShopSettings)
    tools: ToolSettings = ToolSettings()
    limits: Limits = Limits()
    aids: Aids = Aids()
    replies: ReplySettings = ReplySettings()
    embedded: EmbeddedSettings = EmbeddedSettings()
    knowledge: KnowledgeSettings = KnowledgeSettings()
    weather: WeatherSettings = WeatherSettings()
    web: WebSettings = WebSettings()
    kuaidi100: Kuaidi100Settings = Kuaidi100Settings()
    webhook: WebhookSettings = WebhookSettings()
    woocommerce: WooCommerceSettings = WooCommerceSettings()
    shopify: ShopifySettings = ShopifySettings()
    chatwoot: ChatwootSettings = ChatwootSettings()
    wechat: WeChatSettings = WeChatSettings()
    smtp: SmtpSettings = SmtpSettings()
    channels: Listed = Field(default=(), description="a shop's own, each as module:Class")
    server: ServerSettings = ServerSettings()
    mcp: dict[str, McpServer] = {}

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        given = (init_settings, env_settings, dotenv_settings)
        home = _absolute(Path(next((found for source in given if (found := source().get("home"))), _HOME)))
        return (*given, InitSettingsSource(settings_cls, _read_toml(home / "kefu.toml") | {"home": home}))


def _read_toml(path: Path) -> dict[str, Any]:
    """pydantic-settings' own reader refuses the byte order mark that Notepad writes."""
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
    try:
        return Settings(**{name: value for name, value in arguments.items() if value is not None})
    except UnicodeDecodeError:
        raise SettingsError(".env is not UTF-8 text. Save it as UTF-8.") from None
    except UnreadableVariable as error:
        raise SettingsError(f"Bad setting: {error}. Write it in JSON.") from None
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(str(part) for part in first["loc"])
        cause = "there is no such setting" if first["type"] == "extra_forbidden" else first["msg"]
        variable = _OPENAI_VARIABLES.get(name, f"KEFU_{name.replace('.', '__').upper()}")
        raise SettingsError(f"Bad setting {name} ({variable}, or kefu.toml): {cause}.") from None


def settings_from_arguments(
    tables: Mapping[str, Any] | None, strategy: object, model: object, instructions: str | None, **arguments: Any
) -> Settings:
    """`Agent`'s named arguments win over its `settings`, and both over the environment and `kefu.toml`."""
    chosen = dict(tables or {}) | {name: value for name, value in arguments.items() if value is not None}
    if strategy is not None:
        # An object takes the place of whichever strategy is configured, `router` and `auto` included.
        chosen["strategy"] = strategy if isinstance(strategy, str) else "tools"
    if isinstance(model, str | PathLike):
        chosen["model"] = str(model)
    if instructions is not None:
        chosen["shop"] = dict(chosen.get("shop") or {}) | {"instructions": instructions}
    return load_settings(**chosen)
