"""Every query and mutation that kefu sends. The tests validate each against Shopify's schema."""

_MONEY = "{ presentmentMoney { amount } }"
_PAGE_INFO = "pageInfo { hasNextPage endCursor }"

_LINE = f"""
    id title name variantTitle sku isGiftCard requiresShipping
    quantity currentQuantity refundableQuantity unfulfilledQuantity
    originalUnitPriceSet {_MONEY}
    discountAllocations {{ allocatedAmountSet {_MONEY} }}
    taxLines {{ priceSet {_MONEY} }}
    product {{ productType }}
"""
_SHIPPING_LINE = f"discountedPriceSet {_MONEY} taxLines {{ priceSet {_MONEY} }}"
_SENT_LINE = "quantity lineItem { id }"
_REFUNDED_LINE = f"quantity lineItem {{ id }} subtotalSet {_MONEY} totalTaxSet {_MONEY}"
_TRANSACTION = f"id kind status amountSet {_MONEY}"
_REFUND = f"""
    id note
    refundLineItems(first: 10) {{ nodes {{ {_REFUNDED_LINE} }} {_PAGE_INFO} }}
    transactions(first: 5) {{ nodes {{ {_TRANSACTION} }} {_PAGE_INFO} }}
"""
_ORDER = f"""
    id name email phone processedAt cancelledAt
    presentmentCurrencyCode taxesIncluded paymentGatewayNames displayFulfillmentStatus returnStatus
    customer {{ id }}
    disputes {{ status }}
    shippingAddress {{
        firstName lastName address1 address2 city province provinceCode zip country countryCodeV2 phone
    }}
    totalPriceSet {_MONEY}
    totalReceivedSet {_MONEY}
    totalOutstandingSet {_MONEY}
    originalTotalDutiesSet {_MONEY}
    originalTotalAdditionalFeesSet {_MONEY}
    lineItems(first: 15) {{ nodes {{ {_LINE} }} {_PAGE_INFO} }}
    shippingLines(first: 3) {{ nodes {{ {_SHIPPING_LINE} }} {_PAGE_INFO} }}
    fulfillments {{
        id status displayStatus createdAt deliveredAt estimatedDeliveryAt
        trackingInfo {{ number company url }}
        fulfillmentLineItems(first: 15) {{ nodes {{ {_SENT_LINE} }} {_PAGE_INFO} }}
        events(first: 15, sortKey: HAPPENED_AT, reverse: true) {{ nodes {{ happenedAt status message city }} }}
    }}
    refunds {{ {_REFUND} }}
"""
_VARIANT = """
    id sku title price availableForSale inventoryQuantity
    inventoryItem { tracked }
    selectedOptions { name value }
"""
_PRODUCT = f"""
    id handle title status publishedAt onlineStoreUrl productType vendor tags description
    variants(first: 25) {{ nodes {{ {_VARIANT} }} {_PAGE_INFO} }}
"""


def _search(name: str, connection: str, order: str, fields: str) -> str:
    return f"""
    query {name}($search: String!, $first: Int!, $after: String) {{
        page: {connection}(query: $search, first: $first, after: $after, {order}) {{
            nodes {{ {fields} }} {_PAGE_INFO}
        }}
    }}"""


def _later_pages(name: str, owner: str, connection: str, fields: str) -> str:
    return f"""
    query {name}($id: ID!, $first: Int!, $after: String) {{
        node(id: $id) {{
            ... on {owner} {{
                page: {connection}(first: $first, after: $after) {{ nodes {{ {fields} }} {_PAGE_INFO} }}
            }}
        }}
    }}"""


SHOP = "query Shop { shop { currencyCode ianaTimezone } }"
SCOPES = "query Scopes { currentAppInstallation { accessScopes { handle } } }"

ORDER_NAMES = _search("OrderNames", "orders", "sortKey: PROCESSED_AT, reverse: true", "id name")
ORDERS = _search("Orders", "orders", "sortKey: PROCESSED_AT, reverse: true", _ORDER)
ORDER = f"query Order($id: ID!) {{ order(id: $id) {{ {_ORDER} }} }}"
MORE_LINES = _later_pages("MoreLines", "Order", "lineItems", _LINE)
MORE_SHIPPING_LINES = _later_pages("MoreShippingLines", "Order", "shippingLines", _SHIPPING_LINE)
MORE_SENT_LINES = _later_pages("MoreSentLines", "Fulfillment", "fulfillmentLineItems", _SENT_LINE)
MORE_REFUNDED_LINES = _later_pages("MoreRefundedLines", "Refund", "refundLineItems", _REFUNDED_LINE)
MORE_TRANSACTIONS = _later_pages("MoreTransactions", "Refund", "transactions", _TRANSACTION)

PRODUCTS = _search("Products", "products", "sortKey: ID", _PRODUCT)
PRODUCT = f"""
query Product($handle: String!) {{
    product: productByIdentifier(identifier: {{ handle: $handle }}) {{ {_PRODUCT} }}
}}"""
MORE_VARIANTS = _later_pages("MoreVariants", "Product", "variants", _VARIANT)

PAYMENTS = f"""
query Payments($id: ID!) {{
    order(id: $id) {{ transactions {{ {_TRANSACTION} gateway manualPaymentGateway parentTransaction {{ id }} }} }}
}}"""
RESTOCK_LOCATIONS = """
query RestockLocations($id: ID!, $lines: [RefundLineItemInput!]) {
    order(id: $id) {
        suggestedRefund(refundLineItems: $lines) { refundLineItems { quantity lineItem { id } location { id } } }
    }
}"""
CREATE_REFUND = f"""
mutation CreateRefund($input: RefundInput!, $key: String!) {{
    result: refundCreate(input: $input) @idempotent(key: $key) {{
        refund {{ id transactions(first: 100) {{ nodes {{ {_TRANSACTION} }} }} }}
        userErrors {{ message }}
    }}
}}"""

CANCEL = """
mutation Cancel($id: ID!) {
    result: orderCancel(
        orderId: $id, reason: CUSTOMER, restock: true, notifyCustomer: true,
        refundMethod: { originalPaymentMethodsRefund: false }, staffNote: "Cancelled by the customer, through kefu."
    ) {
        jobResult { id }
        orderCancelUserErrors { code message }
    }
}"""
CANCELLATION = """
query Cancellation($id: ID!, $job: ID!) {
    order(id: $id) { cancelledAt }
    job: node(id: $job) { ... on OrderCancelJobResult { status errors { code message } } }
}"""
UPDATE_ORDER = """
mutation UpdateOrder($input: OrderInput!) { result: orderUpdate(input: $input) { userErrors { message } } }"""
SET_METAFIELD = """
mutation SetMetafield($metafield: MetafieldsSetInput!) {
    result: metafieldsSet(metafields: [$metafield]) { userErrors { code message } }
}"""
ADD_TAG = """
mutation AddTag($id: ID!, $tag: String!) { result: tagsAdd(id: $id, tags: [$tag]) { userErrors { message } } }"""
