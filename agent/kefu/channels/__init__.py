"""The places where customers write besides kefu's own pages. To add one, subclass `Channel`."""

from kefu.channels.protocol import BadSignatureError, Button, Callback, Channel, Inbox, Incoming, Outgoing
from kefu_tools.contract.event_types import NeverSend, RetryLater

__all__ = [
    "BadSignatureError",
    "Button",
    "Callback",
    "Channel",
    "Inbox",
    "Incoming",
    "NeverSend",
    "Outgoing",
    "RetryLater",
]
