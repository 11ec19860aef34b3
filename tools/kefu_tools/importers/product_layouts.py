"""The headers of product tables: a shop's own sheet in Chinese or English, and Shopify's, WooCommerce's and Etsy's."""

from kefu_tools.importers.tables import Columns

OPTIONS = (1, 2, 3)
_PRODUCT_HEADERS = {
    "id": "product id, handle, url handle, spu, item id, 商品ID, 商品编号, 宝贝ID, 产品编号",
    "name": "product name, title, product, item, 商品名称, 商品标题, 宝贝标题, 产品名称, 名称, 商品, 品名",
    "name_en": "english name, 英文名, 英文名称",
    "category": "product type, type, product category, categories, 分类, 商品分类, 类目, 商品类目, 品类, 类别",
    "keywords": "tags, 关键词, 标签",
    "description": "body (html), body, details, short description, 描述, 商品描述, 详情, 商品详情, 简介",
    "status": "product status, 商品状态, 上架状态, 状态",
    "published": "published on online store, is published, visible, 是否上架, 已发布",
    "visibility": "visibility in catalog, catalog visibility",
    "draft": "is draft, hidden, 是否下架",
}
_VARIANT_HEADERS = {
    "sku": "sku id, variant id, SKU编码, 商家编码, 商品编码, 货号",
    "variant": "variant name, variant title, variants.title, variants.name, options, "
    "规格, 规格名称, 商品规格, 销售属性, 版本",
    "price": "unit price, regular price, 价格, 售价, 销售价, 商品价格, 一口价, 京东价, 单价",
    "currency": "currency code, 币种, 货币",
    "stock": "inventory qty, inventory quantity, inventory, in stock, stock quantity, availability, quantity, qty, "
    "库存, 库存数量, 可售库存, 库存状态, 是否有货, 数量",
    "url": "link, source url, product url, permalink, 链接, 商品链接, 宝贝链接, 来源链接, 网址",
    "updated_at": "updated, last updated, quoted at, as of, 更新时间, 报价时间, 采集时间, 更新日期",
    "tracked": "inventory tracker, inventory management, track inventory, track quantity, manage stock",
    "backorders": "inventory policy, continue selling when out of stock, backorders allowed",
}


def _own_first(field: str, headers: str) -> list[str]:
    """A variant's own column outranks its product's, whose price may be only the lowest of several."""
    names = [field, *headers.split(", ")]
    return [f"{owner}{name}" for owner in ("variants.", "variant ", "") for name in names]


_FIELDS: dict[str, list[str]] = (
    {field: headers.split(", ") for field, headers in _PRODUCT_HEADERS.items()}
    | {field: _own_first(field, headers) for field, headers in _VARIANT_HEADERS.items()}
    | {"grams": ["variant grams", "variants.grams", "weight value (grams)"]}
    | {"sale_price": [], "sale_starts": ["date sale price starts"], "sale_ends": ["date sale price ends"]}
    | {f"option{n}_{part}": [] for n in OPTIONS for part in ("name", "value")}
)
_REQUIRED = ("name", "price")

SHOPIFY = Columns(
    _FIELDS | {"published_at": [], "available": ["variants.available"]},
    _REQUIRED,
    name="Shopify",
    signs=[["url handle"], *(["handle", other] for other in ("variant price", "variants.price", "body (html)"))],
)
WOOCOMMERCE = Columns(
    _FIELDS
    | {
        "kind": ["type"],
        "parent": [],
        "category": ["categories"],
        "price": ["regular price", "price"],
        "stock": ["stock quantity"],
        "available": ["in stock", "stock status"],
        "attribute": ["attribute {n} name"],
        "attribute_values": ["attribute {n} value(s)"],
        "attribute_shown": ["attribute {n} visible"],
    },
    _REQUIRED,
    name="WooCommerce",
    signs=[["regular price", other] for other in ("published", "in stock", "parent", "tax status", "attribute 1 name")],
)
ETSY = Columns(
    _FIELDS
    | {
        "id": ["listing id"],
        "name": ["title", "titel"],
        "description": ["beschreibung"],
        "price": ["preis"],
        "currency": ["currency code", "währungscode"],
        "stock": ["quantity", "stückzahl"],
        "sku": ["bestandseinheit"],
        "materials": ["materialien"],
        "variation": ["variation {n} name", "variationsname {n}"],
        "variation_type": ["variation {n} type", "variationstyp {n}"],
        "variation_values": ["variation {n} values", "variationswert {n}", "variationswerte {n}"],
    },
    _REQUIRED,
    name="Etsy",
    signs=[["variation 1 values"], ["title", "currency code", "materials"], ["titel", "währungscode"]],
)
LAYOUTS = (Columns(_FIELDS, _REQUIRED), SHOPIFY, WOOCOMMERCE, ETSY)
