"""Cancelling an order at Shopify, changing its address, and leaving a note on it."""

import re

from kefu_tools.connectors.postal import split_address
from kefu_tools.connectors.shopify import queries
from kefu_tools.connectors.shopify.api import AdminApi, Node, messages
from kefu_tools.connectors.shopify.shipments import is_being_packed, shipments
from kefu_tools.contract.errors import UnavailableError
from kefu_tools.shop.protocol import OutcomeUnknownError, ShopRefusedError

NOTE_NAMESPACE = "kefu"
NOTE_TAG = "kefu-note"
_PAUSES = (0.3, 0.7, 1, 2)
# Shopify names them in English.
_CHINESE_PROVINCES = {
    "安徽": "AH", "北京": "BJ", "重庆": "CQ", "福建": "FJ", "甘肃": "GS", "广东": "GD", "广西": "GX", "贵州": "GZ",
    "海南": "HI", "河北": "HE", "黑龙江": "HL", "河南": "HA", "湖北": "HB", "湖南": "HN", "内蒙古": "NM", "江苏": "JS",
    "江西": "JX", "吉林": "JL", "辽宁": "LN", "宁夏": "NX", "青海": "QH", "陕西": "SN", "山东": "SD", "上海": "SH",
    "山西": "SX", "四川": "SC", "天津": "TJ", "新疆": "XJ", "西藏": "YZ", "云南": "YN", "浙江": "ZJ",
}  # fmt: skip


def _check_unshipped(order: Node) -> None:
    if shipments(order):
        raise ShopRefusedError("The order has shipped, in whole or in part.")
    if is_being_packed(order):
        raise ShopRefusedError("The order is being packed. Ask the warehouse whether it can be stopped.")


def _check_accepted(errors: list[Node]) -> None:
    if any(error.get("code") == "INTERNAL_ERROR" for error in errors):
        raise UnavailableError(f"Shopify failed: {messages(errors)}")
    if errors:
        raise ShopRefusedError(f"Shopify refused: {messages(errors)}")


def cancel(api: AdminApi, order: Node) -> None:
    """Shopify cancels in a background job, so the order is read until it shows the result."""
    if order["cancelledAt"]:
        return
    _check_unshipped(order)
    result = api.mutate(queries.CANCEL, id=order["id"])
    errors, job = result["orderCancelUserErrors"], result["jobResult"]
    # The order is watched after a refusal too: its cause may be an earlier request's job, which is still running.
    for pause in _PAUSES:
        api.sleep(pause)
        state = api.query(queries.CANCELLATION, id=order["id"], job=(job or order)["id"])
        if state["order"]["cancelledAt"]:
            return
        if (state["job"] or {}).get("status") == "FAILED":
            errors = state["job"]["errors"] or [{"message": "The cancellation failed."}]
            break
    _check_accepted(errors)
    raise OutcomeUnknownError("Shopify has yet to finish cancelling the order.")


def change_address(api: AdminApi, order: Node, text: str) -> None:
    """The country stays. So do the recipient and the phone, unless the text gives others."""
    if order["cancelledAt"]:
        raise ShopRefusedError("The order is cancelled.")
    _check_unshipped(order)
    if not (old := order["shippingAddress"]):
        raise ShopRefusedError("The order is not for delivery, and has no address.")
    if not (new := split_address(text, old["countryCodeV2"] or "")):
        raise ShopRefusedError("The new address could not be split into its street, city and postcode.")
    address = {
        "firstName": old["firstName"],
        "lastName": old["lastName"],
        "company": "",
        "address1": new.street,
        "address2": "",
        "city": new.city,
        "zip": new.postcode,
        "countryCode": old["countryCodeV2"],
        "phone": new.phone or old["phone"],
        **_province(old, new.city, new.region),
    }
    if new.name:
        address["firstName"], _, address["lastName"] = new.name.rpartition(" ")
    result = api.mutate(queries.UPDATE_ORDER, input={"id": order["id"], "shippingAddress": address})
    _check_accepted(result["userErrors"])


def _province(old: Node, city: str, region: str) -> Node:
    region = _CHINESE_PROVINCES.get(region, region)
    if re.fullmatch("[A-Za-z]{2,3}", region):
        return {"provinceCode": region.upper()}
    if region:
        return {"province": region}  # Deprecated, but the only field that takes a name.
    if old["provinceCode"] and city.casefold() != (old["city"] or "").casefold():
        raise ShopRefusedError("The new address is in another city, and names no state or province.")
    return {"provinceCode": old["provinceCode"]}


def add_note(api: AdminApi, order: Node, note_id: str, text: str) -> None:
    """The note is a metafield, and a tag shows staff that there is one.

    No app can write to an order's timeline. Its own note is one text, which the customer writes and may be shown.
    """
    metafield = {
        "ownerId": order["id"],
        "namespace": NOTE_NAMESPACE,
        "key": re.sub(r"[^A-Za-z0-9_-]", "_", f"note-{note_id}")[:64],
        "type": "multi_line_text_field",
        "value": text,
        "compareDigest": None,  # Only if there is none yet.
    }
    errors = api.mutate(queries.SET_METAFIELD, metafield=metafield)["userErrors"]
    _check_accepted([error for error in errors if error["code"] != "STALE_OBJECT"])
    _check_accepted(api.mutate(queries.ADD_TAG, id=order["id"], tag=NOTE_TAG)["userErrors"])
