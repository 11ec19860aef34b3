"""The demo shop's kinds of request."""

from kefu_tools.shop.settings import RequestKind

DEMO_REQUESTS = (
    RequestKind(name="invoice", description="Issue an invoice", fields=("title", "tax_id")),
    RequestKind(name="invoice_correction", description="Correct an invoice", fields=("correction",)),
    RequestKind(name="price_protection", description="The price has dropped since ordering"),
    RequestKind(name="hurry_delivery", description="Hurry a delivery"),
    RequestKind(name="missing_goods", description="Goods missing from a parcel", fields=("what",)),
    RequestKind(name="wrong_goods", description="The wrong goods came", fields=("what",)),
    RequestKind(name="not_received", description="Signed for but not received"),
)
