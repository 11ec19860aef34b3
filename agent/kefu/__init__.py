"""A customer-service agent for online shops: the model proposes, code decides."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kefu_tools.contract.errors import (
    ConfirmationError,
    ConflictError,
    DataError,
    KefuError,
    MessageError,
    ModelError,
    NotFoundError,
    SettingsError,
    ThreadAccessError,
    ThreadBusyError,
    TooManyTurnsError,
    UnavailableError,
)

if TYPE_CHECKING:
    from kefu.agent import Agent
    from kefu.comparison import compare
    from kefu.reply import Reply, Step
    from kefu_graphs.strategies import Prompt, Strategy
    from kefu_graphs.strategies.parsing import Call, FormatError, Parsed
    from kefu_tools.contract.results import current_caller
    from kefu_tools.shop.conformance import check_shop
    from kefu_tools.shop.protocol import Shop
    from kefu_tools.shop.records import Item, Order, Parcel, Scan
    from kefu_tools.shop.visitors import visitor_id

__all__ = [
    "Agent",
    "Call",
    "ConfirmationError",
    "ConflictError",
    "DataError",
    "FormatError",
    "Item",
    "KefuError",
    "MessageError",
    "ModelError",
    "NotFoundError",
    "Order",
    "Parcel",
    "Parsed",
    "Prompt",
    "Reply",
    "Scan",
    "SettingsError",
    "Shop",
    "Step",
    "Strategy",
    "ThreadAccessError",
    "ThreadBusyError",
    "TooManyTurnsError",
    "UnavailableError",
    "check_shop",
    "compare",
    "current_caller",
    "visitor_id",
]

# Imported on first use, so that `kefu --help` does not wait for LangChain.
_LAZY = {
    "kefu.agent": ("Agent",),
    "kefu.comparison": ("compare",),
    "kefu.reply": ("Reply", "Step"),
    "kefu_graphs.strategies": ("Prompt", "Strategy"),
    "kefu_graphs.strategies.parsing": ("Call", "FormatError", "Parsed"),
    "kefu_tools.contract.results": ("current_caller",),
    "kefu_tools.shop.conformance": ("check_shop",),
    "kefu_tools.shop.protocol": ("Shop",),
    "kefu_tools.shop.records": ("Item", "Order", "Parcel", "Scan"),
    "kefu_tools.shop.visitors": ("visitor_id",),
}


def __getattr__(name: str) -> Any:
    for module, names in _LAZY.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'kefu' has no attribute {name!r}")
