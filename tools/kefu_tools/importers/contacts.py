"""Who an order belongs to, and where it goes."""

import re

from kefu_tools.importers import values
from kefu_tools.importers.rows import Row

CONTACT_FIELDS = ("email", "buyer_phone", "phone")
GUESTS = ("0", "guest")

_ENCRYPTED = ("##", "$$")  # Douyin's ciphertext, which only its own printers read.
_HAN = re.compile(r"[\u3400-\u9fff]")
_FORMATTED = re.compile(r"\d{1,3}(?:[,. ]\d{3}){3,}")  # As a spreadsheet shows a number.
_PHONE = re.compile(r"\+?\d{7,20}")


def _customer(cell: str) -> str:
    if "*" in cell:
        raise ValueError("is masked, so two customers could share it: export the full id, or --map customer_id=HEADER")
    return _email(cell) or values.parse_id(cell)


def _email(cell: str) -> str:
    return cell.lower() if "@" in cell and "*" not in cell else ""


def _text(cell: str) -> str:
    return "" if cell.startswith(_ENCRYPTED) else cell.lstrip("'")


def _phone(cell: str) -> str:
    if re.search(r"\dE\+?\d", cell, re.IGNORECASE):
        return ""  # 1.38E+10 has lost its digits, and must not pass for a number.
    phone = re.sub(r"[.,]00?$", "", _text(cell))
    return re.sub(r"\D", "", phone) if _FORMATTED.fullmatch(phone) else phone


def _filled(row: Row, field: str) -> list[str]:
    reader = {"email": _email, "phone": _phone, "buyer_phone": _phone}.get(field, _text)
    return [text for part in row.parts(field) if (text := part.parse(field, reader))]


def _first(row: Row, field: str) -> str:
    return next(iter(_filled(row, field)), "")


def _address(row: Row) -> str:
    if not (street := _first(row, "address")):
        return ""
    second = [line for line in _filled(row, "address_2") if line not in street]
    areas = {name: _first(row, name) for name in ("province", "city", "district", "town", "postcode", "country")}
    if _HAN.search(street):
        regions = dict.fromkeys(areas[name] for name in ("province", "city", "district", "town"))
        return " ".join(
            [*(region for region in regions if region not in street), street, *second, areas["postcode"]]
        ).strip()
    if areas["postcode"] and areas["city"] and areas["postcode"] in street and areas["city"] in street:
        return street  # The column holds the whole address.
    parts = [part.strip() for part in street.split(",")]
    areas = {name: "" if area in parts else area for name, area in areas.items()}
    region = f"{areas['province']} {areas['postcode']}".strip()
    return ", ".join(filter(None, (street, *second, areas["district"], areas["city"], region, areas["country"])))


def read_contacts(row: Row) -> dict[str, str]:
    """The order's fields that the row fills."""
    customer = row.parse("customer_id", _customer) or ""
    if customer.lower() in GUESTS and (row.header.columns.signs or any(map(row.has, CONTACT_FIELDS))):
        customer = ""  # WooCommerce gives every guest the id 0.
    said = {name: _first(row, name) for name in CONTACT_FIELDS} | {"customer_id": customer, "address": _address(row)}
    return {name: text for name, text in said.items() if text}


def phone_as_id(phone: str) -> str:
    """The same however it is spaced. Empty if it is masked or too short to be one person's."""
    digits = re.sub(r"[\s().,-]", "", phone)
    return digits if _PHONE.fullmatch(digits) and len(set(digits)) > 2 else ""
