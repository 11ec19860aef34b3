"""The records and the mutations of a mock Shopify store, under the names in Shopify's schema.

A field is a value, or a function of the field's arguments, as graphql-core's default resolver expects.
"""

import itertools
from decimal import Decimal

from graphql import GraphQLError

PLACED, SENT, DELIVERED = "2026-06-20T10:00:00Z", "2026-06-22T10:00:00Z", "2026-06-26T10:00:00Z"
_numbers = itertools.count(5000)


def new(kind, /, **fields):
    return {"__typename": kind, "id": f"gid://shopify/{kind}/{next(_numbers)}", **fields}


def bag(amount):
    """The shop's own currency is given another figure, which must never be read."""
    return {"presentmentMoney": {"amount": str(amount)}, "shopMoney": {"amount": "999.99"}}


def amount_of(node, field="amountSet"):
    return Decimal(node[field]["presentmentMoney"]["amount"])


def page(nodes, first, after=None, reverse=False, **_):
    ordered, start = nodes[::-1] if reverse else nodes, int(after or 0)
    more = start + first < len(ordered)
    return {"nodes": ordered[start : start + first], "pageInfo": {"hasNextPage": more, "endCursor": str(start + first)}}


class Connection(list):
    def __call__(self, _info, **arguments):
        return page(self, **arguments)


def line(sku, price, quantity=1, discount=0, tax=0, **more):
    title = more.pop("title", sku.title())
    return (
        new(
            "LineItem",
            **{"sku": sku, "title": title, "name": title, "isGiftCard": False, "requiresShipping": True},
            **dict.fromkeys(("quantity", "currentQuantity", "refundableQuantity", "unfulfilledQuantity"), quantity),
            originalUnitPriceSet=bag(price),
            discountAllocations=[{"allocatedAmountSet": bag(discount)}],
            taxLines=[{"priceSet": bag(tax)}],
        )
        | more
    )


def transaction(kind, amount, gateway="shopify_payments", status="SUCCESS", **more):
    fields = {"kind": kind, "status": status, "gateway": gateway, "manualPaymentGateway": False}
    return new("OrderTransaction", amountSet=bag(amount), **fields | more)


def line_price(one):
    discount = amount_of(one["discountAllocations"][0], "allocatedAmountSet")
    return amount_of(one, "originalUnitPriceSet") * one["quantity"] - discount


def line_tax(one):
    return amount_of(one["taxLines"][0], "priceSet")


class Store:
    """`gateway_says` is the status of new refunds' transactions. A cancellation's job takes `job_polls` reads."""

    def __init__(self):
        self.orders, self.products, self.nodes = [], [], {}
        self.keys, self.stock = {}, []
        self.gateway_says, self.job_polls, self.user_error = "SUCCESS", 0, None

    def keep(self, node):
        self.nodes[node["id"]] = node
        return node

    def sell(self, name, *lines, shipping=0, shipping_tax=0, customer=7, payments=None, **more):
        tax = 0 if more.get("taxesIncluded") else sum(map(line_tax, lines)) + Decimal(shipping_tax)
        total = sum(map(line_price, lines)) + Decimal(shipping) + tax
        payments = [transaction("SALE", total)] if payments is None else payments
        received = sum(amount_of(one) for one in payments if one["kind"] != "AUTHORIZATION")
        address = {"firstName": "Ann", "lastName": "Lee", "address1": "1 Sample Road", "address2": "Flat 2"}
        address |= {"city": "Boston", "provinceCode": "MA", "zip": "02134", "phone": "+12025550101"}
        carriage = {"discountedPriceSet": bag(shipping), "taxLines": [{"priceSet": bag(shipping_tax)}]}
        order = new(
            "Order",
            name=name,
            email="Ann@example.com",
            customer=customer and {"id": f"gid://shopify/Customer/{customer}"},
            processedAt=PLACED,
            cancelledAt=None,
            presentmentCurrencyCode="USD",
            taxesIncluded=False,
            paymentGatewayNames=[one["gateway"] for one in payments],
            displayFulfillmentStatus="UNFULFILLED",
            returnStatus="NO_RETURN",
            shippingAddress=address | {"country": "United States", "countryCodeV2": "US"},
            totalPriceSet=bag(total),
            totalReceivedSet=bag(received),
            totalOutstandingSet=bag(total - received),
            lineItems=Connection(lines),
            shippingLines=Connection([carriage]),
            transactions=payments,
            suggestedRefund=self._suggest,
            **{name: [] for name in ("disputes", "fulfillments", "refunds", "tags")},
            notes={},
        )
        self.orders.append(self.keep(order | more))
        return self.orders[-1]

    def ship(self, order, units=None, number="1Z001", delivered=True, **more):
        units = units or {one["sku"]: one["unfulfilledQuantity"] for one in order["lineItems"]}
        sent = [{"lineItem": one, "quantity": units[one["sku"]]} for one in order["lineItems"] if one["sku"] in units]
        for one in sent:
            one["lineItem"]["unfulfilledQuantity"] -= one["quantity"]
        events = [{"happenedAt": SENT, "status": "IN_TRANSIT", "message": "Left the depot", "city": "Newark"}]
        events += [{"happenedAt": DELIVERED, "status": "DELIVERED", "city": "Boston"}] * delivered
        shipment = new(
            "Fulfillment",
            status="SUCCESS",
            displayStatus="DELIVERED" if delivered else "IN_TRANSIT",
            createdAt=SENT,
            deliveredAt=DELIVERED if delivered else None,
            trackingInfo=[{"number": number, "company": "UPS", "url": f"https://t.example/{number}"}],
            fulfillmentLineItems=Connection(sent),
            events=Connection(events),
        )
        order["fulfillments"].append(self.keep(shipment | more))
        return order

    def refund(self, order, units=(), amount=0, note=None, transactions=None):
        """With no amount, it is what an edit or a cancellation leaves behind."""
        entries = []
        for one in order["lineItems"]:
            if count := dict(units).get(one["sku"]):
                one["currentQuantity"] = one["refundableQuantity"] = one["refundableQuantity"] - count
                one["unfulfilledQuantity"] = max(one["unfulfilledQuantity"] - count, 0)
                price, tax = (round(whole * count / one["quantity"], 2) for whole in (line_price(one), line_tax(one)))
                entries.append({"lineItem": one, "quantity": count, "subtotalSet": bag(price), "totalTaxSet": bag(tax)})
        if amount:
            transactions = [transaction("REFUND", amount, parentTransaction=order["transactions"][0])]
        order["transactions"] += transactions or []
        made = new(
            "Refund", note=note, refundLineItems=Connection(entries), transactions=Connection(transactions or ())
        )
        order["refunds"].append(self.keep(made))
        return made

    def stock_up(self, handle, *variants, **more):
        """Each variant is a title with the fields in which it differs from the usual."""
        usual = {"price": "20.00", "availableForSale": True, "inventoryQuantity": 4, "inventoryItem": {"tracked": True}}
        listed = Connection(
            new("ProductVariant", title=title, selectedOptions=[{"name": "Size", "value": title}], **usual | own)
            for title, own in variants or [("Default Title", {})]
        )
        fields = {"title": handle.title(), "status": "ACTIVE", "publishedAt": PLACED, "updatedAt": PLACED, "tags": []}
        fields |= {"productType": "", "vendor": "", "description": "", "onlineStoreUrl": f"https://s.example/{handle}"}
        self.products.append(self.keep(new("Product", handle=handle, variants=listed, **fields | more)))

    @staticmethod
    def paid_back(order):
        """Each amount that has left, with its gateway."""
        refunds = (one for one in order["transactions"] if one["kind"] == "REFUND" and one["status"] != "FAILURE")
        return [(one["gateway"], amount_of(one)) for one in refunds]

    def _suggest(self, _info, refundLineItems, **_):
        location = {"id": "gid://shopify/Location/1"}
        lines = [one | {"lineItem": {"id": one["lineItemId"]}, "location": location} for one in refundLineItems]
        return {"refundLineItems": lines}

    def refundCreate(self, info, input):
        if not (directives := info.field_nodes[0].directives) or directives[0].name.value != "idempotent":
            raise GraphQLError("The @idempotent directive is required.")
        key = info.variable_values.coerced["key"]
        if key in self.keys:
            return self.keys[key]
        order = self.nodes[input["orderId"]]
        if cause := self.user_error or self._fault_in(input, order):
            return {"userErrors": [{"message": cause}]}
        by_id, units = {one["id"]: one for one in (*order["lineItems"], *order["transactions"])}, {}
        for one in input["refundLineItems"]:
            units[sku := by_id[one["lineItemId"]]["sku"]] = one["quantity"]
            self.stock += [sku] * one["quantity"] * (one["restockType"] != "NO_RESTOCK")
        paid = [
            transaction(
                one["kind"], one["amount"], one["gateway"], self.gateway_says, parentTransaction=by_id[one["parentId"]]
            )
            for one in input["transactions"]
        ]
        made = self.refund(order, units, note=input["note"], transactions=paid)
        made["shipping"] = input.get("shipping")
        self.keys[key] = {"refund": made, "userErrors": []}
        return self.keys[key]

    def _fault_in(self, request, order):
        left = {one["id"]: one["refundableQuantity"] for one in order["lineItems"]}
        if any(one["quantity"] > left[one["lineItemId"]] for one in request["refundLineItems"]):
            return "Quantity cannot refund more items than were purchased."
        if any(one["restockType"] != "NO_RESTOCK" and "locationId" not in one for one in request["refundLineItems"]):
            return "You need to set a location to restock items."
        if request["currency"] != order["presentmentCurrencyCode"]:
            return "Currency must be the presentment currency."
        return None

    def orderCancel(self, _info, orderId, restock, refundMethod, **_):
        order = self.nodes[orderId]
        assert not refundMethod["originalPaymentMethodsRefund"]
        if cause := self.user_error or (order["cancelledAt"] and "It has already been cancelled."):
            return {"orderCancelUserErrors": [{"code": "INVALID", "message": cause}]}

        def status(_info):
            self.job_polls -= 1
            if self.job_polls < 0 and not order["cancelledAt"]:
                order["cancelledAt"] = DELIVERED
                units = {one["sku"]: one["refundableQuantity"] for one in order["lineItems"]}
                self.refund(order, units)
                self.stock += [sku for sku, count in units.items() for _ in range(count * restock)]
            return "SUCCEEDED" if order["cancelledAt"] else "STARTED"

        job = self.keep(new("OrderCancelJobResult", status=status, errors=[]))
        return {"jobResult": job, "orderCancelUserErrors": []}

    def orderUpdate(self, _info, input):
        if self.user_error:
            return {"userErrors": [{"message": self.user_error}]}
        address = self.nodes[input["id"]]["shippingAddress"]
        address |= {"provinceCode": None} | input["shippingAddress"]
        return {"userErrors": []}

    def metafieldsSet(self, _info, metafields):
        (field,) = metafields
        notes = self.nodes[field["ownerId"]]["notes"]
        if field["key"] in notes and field.get("compareDigest", "") is None:
            return {"userErrors": [{"code": "STALE_OBJECT", "message": "It has been modified."}]}
        notes[field["key"]] = field["value"]
        return {"userErrors": []}

    def tagsAdd(self, _info, id, tags):
        self.nodes[id]["tags"] = sorted({*self.nodes[id]["tags"], *tags})
        return {"userErrors": []}
