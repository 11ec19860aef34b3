"""Changing an order's shipping address.

WooCommerce works out an order's tax again whenever its address is set. What the customer has paid cannot change, so an
address that alters the total is put back.
"""

from kefu_tools.connectors.postal import PostalAddress, split_address
from kefu_tools.connectors.woocommerce.api import Api, Json, plain
from kefu_tools.connectors.woocommerce.orders import destination, meta
from kefu_tools.connectors.woocommerce.refunds import money
from kefu_tools.shop.protocol import ShopRefusedError

# Saved with the new address until the total has been checked, so that a second attempt can still put it back.
_BEFORE = "_kefu_before_address_change"
_KEPT = ("first_name", "last_name", "phone", "country")


def set_address(api: Api, order: Json, text: str) -> None:
    path, unfinished = f"orders/{order['id']}", meta(order, _BEFORE)
    before = unfinished if isinstance(unfinished, dict) else {"total": order["total"], "shipping": order["shipping"]}
    shipping = _fields(api, destination(order), text)
    changed = api.write("PUT", path, {"shipping": shipping, "meta_data": [{"key": _BEFORE, "value": before}]})
    finished = {"meta_data": [{"key": _BEFORE, "value": None}]}
    if money(changed["total"]) == money(before["total"]):
        api.write("PUT", path, finished)
        return
    restored = api.write("PUT", path, {"shipping": before["shipping"]} | finished)
    why = f"The tax differs there, which makes the total {changed['total']} and not {before['total']}."
    if money(restored["total"]) != money(before["total"]):
        why += f" With the old address put back, WooCommerce now shows {restored['total']}. Please correct the order."
    raise ShopRefusedError(why)


def _fields(api: Api, old: Json, text: str) -> Json:
    """Every field of the place is replaced. The recipient stays, unless the text names one."""
    country = old.get("country") or ""
    address = split_address(text, country) if country else None
    if address is None:
        raise ShopRefusedError(
            f"kefu cannot split it into a street, a town and a postcode in {country or 'a country'}."
        )
    fields = {name: old.get(name) or "" for name in _KEPT}
    fields |= {"company": "", "address_1": address.street, "address_2": "", "city": address.city}
    fields |= {"state": _state(api, address, old), "postcode": address.postcode}
    if address.name:
        fields |= {"first_name": address.name, "last_name": ""}
    if address.phone:
        fields["phone"] = address.phone
    return fields


def _state(api: Api, address: PostalAddress, old: Json) -> str:
    """WooCommerce's code for the region. It writes some names in two languages: "Zhejiang / 浙江"."""
    if not address.region:
        return old.get("state") or "" if address.city.casefold() == old.get("city", "").casefold() else ""
    country = api.get(f"data/countries/{old['country'].lower()}") or {}
    for state in country.get("states", ()):
        names = [state["code"], *plain(state["name"]).split(" / ")]
        if address.region.casefold() in (str(name).casefold() for name in names):
            return str(state["code"])
        if not address.region.isascii() and names[-1].startswith(address.region):
            return str(state["code"])
    raise ShopRefusedError(f"WooCommerce knows no such region in {old['country']}.")
