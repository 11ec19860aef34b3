"""A refund as a result."""

from kefu_tools.orders.views import refund_view as refund_view
