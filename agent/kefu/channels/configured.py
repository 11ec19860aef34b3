"""The channels that the settings name: the built-in ones, and a shop's own."""

import pkgutil
import re
import sys
from collections.abc import Callable
from pathlib import Path

from kefu.channels.chatwoot import Chatwoot
from kefu.channels.mail import MailServer
from kefu.channels.protocol import Channel
from kefu.channels.wechat.channel import WeChat
from kefu.settings import Settings
from kefu_tools.contract.errors import SettingsError

_OTHER_DESTINATIONS = ("webhook", "smtp", "platform")
_GUESTS_ON = "a visitor can prove an order in the chat"
_GUESTS_OFF = "a visitor cannot prove an order, as server.guests is off"


def configured_channels(settings: Settings) -> list[Channel]:
    channels: list[Channel] = []
    if settings.chatwoot.url:
        channels.append(Chatwoot(settings.chatwoot))
    if settings.wechat.corp_id:
        channels.append(WeChat(settings.wechat))
    for reference in settings.channels:
        channel = _make(reference)
        name = getattr(channel, "name", "")
        if not re.fullmatch(r"[a-z0-9-]{1,30}", name):
            raise SettingsError(f"The channels setting: {reference} needs a name of a-z, 0-9 and hyphens.")
        if name in (*_OTHER_DESTINATIONS, *(other.name for other in channels)):
            raise SettingsError(f"The channels setting: the name {name} is taken.")
        channels.append(channel)
    return channels


def channel_checks(settings: Settings) -> dict[str, Callable[[], str]]:
    """For `kefu doctor`. Each returns what works, or raises `UnavailableError`."""
    checks = {channel.name: channel.check for channel in configured_channels(settings)}
    if checks:
        checks["orders on channels"] = lambda: _GUESTS_ON if settings.server.guests else _GUESTS_OFF
    if settings.smtp.host:
        checks["smtp"] = MailServer(settings.smtp).check
    return checks


def _make(reference: str) -> Channel:
    """Call `module:name`, which is found from the current folder."""
    if str(Path.cwd()) not in sys.path:
        sys.path.insert(0, str(Path.cwd()))
    try:
        channel = pkgutil.resolve_name(reference)()
    except (ImportError, AttributeError, ValueError, TypeError) as error:
        raise SettingsError(f"The channels setting: cannot make {reference} from {Path.cwd()}: {error}.") from error
    if not isinstance(channel, Channel):
        raise SettingsError(f"The channels setting: {reference} must give a Channel, not {type(channel).__name__}.")
    return channel
