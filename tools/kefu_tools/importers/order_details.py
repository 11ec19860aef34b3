"""What a row says of an order that changes no amount and no status: its variants, dispatch time and payment method."""

from datetime import UTC, datetime, tzinfo

from kefu_tools.importers.rows import Row

_NO_VARIANT = ("default title", "默认", "默认规格")


def read_variant(row: Row) -> str:
    """The line's size, colour and so on, from as many columns as hold them: "Blue / M"."""
    options = [part.shown("variant") for part in row.parts("variant") if part.parse("variant", str)]
    keys, values = row.text("option_keys").split("\n"), row.text("option_values").split("\n")
    if len(keys) == len(values):
        # A key that starts with an underscore is the shop's own, and is never shown to a customer.
        options += [value for key, value in zip(keys, values, strict=True) if value and not key.startswith("_")]
    return " / ".join(" ".join(one.split()) for one in dict.fromkeys(options) if one.lower() not in _NO_VARIANT)


def read_payment_method(row: Row) -> str:
    """As the customer knows it, where the export has that beside the platform's code."""
    method = row.parse("payment_title", str) or row.parse("payment_method", str) or ""
    return ", ".join(method.splitlines())


def read_dispatch(row: Row, zone: tzinfo) -> datetime | None:
    """Raises DataError if the cell is no date."""
    moment = row.moment("shipped_at", zone) or row.moment("dispatch_time", zone)
    return moment.astimezone(UTC) if moment else None
