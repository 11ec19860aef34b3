"""What `kefu doctor` checks: the sign-in, each permission, and a real read."""

from kefu_tools.connectors.shopify import queries
from kefu_tools.connectors.shopify.api import AdminApi
from kefu_tools.contract.errors import UnavailableError
from kefu_tools.shop.protocol import Check

SCOPES = {
    "read_orders": "read orders",
    "read_all_orders": "read orders over 60 days old",
    "read_customers": "read who an order belongs to",
    "read_products": "read products",
    "read_locations": "restock cancelled items",
    "write_orders": "cancel, change addresses, refund and leave notes",
}


def check_access(api: AdminApi) -> list[Check]:
    try:
        scopes = api.query(queries.SCOPES)["currentAppInstallation"]["accessScopes"]
    except UnavailableError as error:
        return [Check(name="sign in", problem=str(error))]
    granted = {scope["handle"] for scope in scopes}
    granted |= {scope.replace("write_", "read_") for scope in granted}
    checks = [Check(name="sign in")]
    for scope, use in SCOPES.items():
        checks.append(Check(name=use, problem="" if scope in granted else f"Give the app the scope {scope}."))
    return [*checks, _read_latest_order(api)]


def _read_latest_order(api: AdminApi) -> Check:
    """Shopify can withhold customers' addresses and e-mail from an app that has every scope."""
    name = "read the latest order in full"
    try:
        api.query(queries.ORDERS, search="", first=1)
    except UnavailableError as error:
        return Check(name=name, problem=str(error))
    return Check(name=name)
