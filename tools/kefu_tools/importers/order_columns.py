"""The headers and status words of order and tracking exports: Taobao and Tmall, JD, Shopify, and plain ones."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Generic, TypeVar

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.tables import Columns
from kefu_tools.shop.records import OrderStatus, ParcelStatus

S = TypeVar("S", bound=str)


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(","))


def _under(lists: str, keys: str) -> tuple[str, ...]:
    """The headers of a JSON list's entries."""
    return tuple(f"{name}.{key}" for key in _names(keys) for name in _names(lists))


_ITEMS = "items, line_items, order_items, lines, products, 商品, 商品列表, 商品明细"
_PARCELS = "parcels, shipments, fulfillments, packages, tracking, 物流, 包裹"
_SCANS = "scans, events, traces, checkpoints, data, 轨迹"
_ORDER_ID = _names("主订单编号, 主订单号, 订单编号, 订单号, 订单ID, 訂單編號, order number, order no, order #, order")
_NUMBER = _names(
    "物流单号, 快递单号, 运单号, 运单编号, 物流編號, tracking no, tracking #, tracking, tracking numbers, waybill"
)
_CARRIER = _names("物流公司, 快递公司, 承运商, 承运公司, courier, tracking company, shipping carrier, shipping company")
# 确认收货时间 is the buyer's click and `Fulfilled at` is the dispatch. Neither is the courier's signature.
_SIGNED = _names(
    "签收时间, 签收日期, 物流签收时间, 妥投时间, 送达时间, 簽收時間, signed on, signed date, delivered at, delivered on"
)

ORDER_COLUMNS = Columns(
    {
        "order_id": (*_ORDER_ID, "tid", "id"),
        "customer_id": _names(
            "买家会员名, 下单帐号, 下单账号, 客户ID, 客户编号, 顾客ID, 用户ID, 会员ID, 会员编号, 买家ID, 买家账号, "
            "會員編號, buyer id, user id, member id, email, customer email, buyer email, 邮箱, 买家昵称, 会员名, "
            "用户名, customer, buyer, 客户, 顾客, 买家"
        ),
        "status": _names("订单状态, 交易状态, 訂單狀態, order status, 状态"),
        "payment_status": _names("financial status, 支付状态, 付款状态"),
        "fulfillment_status": _names("fulfilment status, shipping status, 发货状态"),
        "cancelled_at": _names("canceled at, 取消时间"),
        # What the buyer paid comes before what the order was listed at.
        "total": _names(
            "买家实际支付金额, 买家实付金额, 实付金额, 实际支付金额, 实付款, 实付, 實付金額, 支付金额, 应付金额, "
            "总金额, 订单总金额, 订单总额, 订单金额, 訂單金額, 总价, 金额, amount paid, paid amount, total paid, "
            "grand total, order total, total price, total amount, order amount, amount"
        ),
        "shipping": _names("买家应付邮费, 运费金额, 运费, 邮费, shipping fee, shipping cost, shipping amount"),
        "discount": _names("discount amount, 优惠金额"),
        "refunded": _names("refunded amount, refund amount, total refunded, 已退款金额, 退款金额"),
        "currency": _names("currency code, 币种, 货币"),
        "placed_at": _names(
            "订单创建时间, 下单时间, 下单日期, 下單時間, 创建时间, 订单时间, 订单日期, created at, ordered at, "
            "order date, order time, created, date, 日期"
        ),
        "signed_at": (*_under(_PARCELS, "signed_at, delivered_at"), *_SIGNED),
        "address": _names(
            "修改后的收货地址, 收货地址, 客户地址, 地址, shipping address, delivery address, shipping street"
        ),
        "phone": _names("联系手机, 收货人手机, 手机号, 手机, 联系电话, 电话, shipping phone, mobile"),
        "tracking_number": (*_under(_PARCELS, "tracking_number, number, 物流单号"), *_NUMBER),
        "carrier": (*_under(_PARCELS, "carrier, tracking_company, 物流公司"), *_CARRIER),
        "item_name": (
            *_under(_ITEMS, "name, title, item_name, product_name, 商品名称, 名称"),
            *_names(
                "lineitem name, 商品名称, 商品名稱, 商品标题, 标题, 商品, 品名, product name, product title, product, "
                "item"
            ),
        ),
        "item_id": (
            *_under(_ITEMS, "sku, item_id, id, product_id, 商品编码"),
            *_names("lineitem sku, sku, item sku, 商家编码, 商品编码, 商品ID, 商品编号, 货号, product id"),
        ),
        "unit_price": (
            *_under(_ITEMS, "unit_price, price, 单价, 价格"),
            *_names("lineitem price, 商品单价, 单价, 單價, 京东价, 商品价格, 价格, item price, price"),
        ),
        "quantity": (
            *_under(_ITEMS, "quantity, qty, 数量"),
            *_names("lineitem quantity, 购买数量, 订购数量, 商品数量, 数量, 數量, item quantity, qty"),
        ),
        "item_total": (*_under(_ITEMS, "total, amount"), *_names("line total, line amount, 小计")),
        "category": (
            *_under(_ITEMS, "category, 类目"),
            *_names(
                "item category, product category, product type, 商品类目, 商品分类, 商品类别, 类目, 品类, 分类, 类别"
            ),
        ),
        "item_summary": _names("宝贝标题, items, products"),
        "sub_order_id": _names("子订单编号, 子订单号"),
    },
    required=("order_id",),
)
SHOPIFY = Columns(
    {**ORDER_COLUMNS.synonyms, "order_id": ("name",)},
    required=("order_id",),
    signs=[("name", other) for other in _names("financial status, fulfillment status, lineitem name")],
)

TRACKING_COLUMNS = Columns(
    {
        "tracking_number": (*_NUMBER, "number", "nu", "单号"),
        "order_id": _ORDER_ID,
        "carrier": (*_CARRIER, "com"),
        "status": _names(
            "物流状态, 快递状态, 签收状态, 包裹状态, 状态, tracking status, delivery status, shipment status"
        ),
        "signed_at": _SIGNED,
        "due_on": _names(
            "预计送达, 预计送达时间, 预计送达日期, 预计到达时间, estimated delivery, expected delivery, due date, eta"
        ),
        "location": (*_under(_SCANS, "location"), *_names("当前位置, 签收地点, 位置, 地点, 所在地, current location")),
        "scan_at": (
            *_under(_SCANS, "at, time, ftime, 时间"),
            *_names(
                "轨迹时间, 物流时间, 扫描时间, 时间, 更新时间, event time, scan time, time, timestamp, at, updated at, "
                "date"
            ),
        ),
        "scan_text": (
            *_under(_SCANS, "text, context, description, message, 内容"),
            *_names(
                "物流信息, 物流详情, 物流轨迹, 轨迹, 最新轨迹, 描述, 详情, 内容, description, event, details, context, "
                "text"
            ),
        ),
    },
    required=("tracking_number",),
)

ORDER_STATUSES: dict[OrderStatus, str] = {
    "unpaid": (
        "等待买家付款, 等待付款, 等待付款确认, 待付款, 待支付, 未付款, 未支付, pending, pending payment, "
        "awaiting payment, authorized, partially paid"
    ),
    "paid": (
        "买家已付款等待卖家发货, 买家已付款, 等待卖家发货, 已付款, 已支付, 待发货, 等待发货, 未发货, 等待出库, "
        "待出库, 待出貨, 部分退款, processing, awaiting shipment, unfulfilled, unshipped, not shipped, "
        "restocked, partially refunded"
    ),
    "shipped": (
        "卖家已发货等待买家确认, 卖家已发货, 等待买家确认收货, 卖家部分发货, 部分发货, 已发货, 已出库, 已出貨, "
        "待收货, 等待确认收货, 运输中, 配送中, 派送中, fulfilled, partial, partially fulfilled, in transit, "
        "dispatched"
    ),
    "delivered": (
        "交易成功, 交易完成, 完成, 已完成, 已签收, 已簽收, 已收货, 已送达, completed, complete, signed, received"
    ),
    "cancelled": "交易关闭, 已关闭, 已取消, 取消, 删除, 删除等待出库, 删除等待确认收货, canceled, voided, expired",
    "refunded": "已退款, 退款成功, 全额退款, 退款完成, fully refunded",
}
PARCEL_STATUSES: dict[ParcelStatus, str] = {
    "unknown": "待揽收, 已下单, 暂无轨迹, 未知, pending, label created, info received",
    "in_transit": (
        "在途, 在途中, 运输中, 运送中, 揽收, 已揽收, 已揽件, 已发货, 转投, 清关, 清关中, 未签收, shipped, "
        "picked up, transit"
    ),
    "out_for_delivery": "派件, 派件中, 派送中, 配送中, 待取件, 投柜或驿站, available for pickup",
    "signed": "签收, 已签收, 已簽收, 本人签收, 代签, 已代签, 妥投, 已妥投, 已送达, delivered",
    "problem": "疑难, 异常, 问题件, 派件异常, 丢件, exception, failed attempt, lost",
    "returned": "退回, 退回中, 已退回, 退签, 拒签, 拒收, 已拒收, returning, refused, returned to sender",
}
CATEGORIES = {
    "custom": "定制, 定作, 定制商品, 定制品, custom made, customized, customised, personalized, made to order",
    "perishable": "生鲜, 鲜活易腐, 生鲜食品, 生鲜水果, 水果, 鲜花, perishables, fresh, fresh food",
    "digital": "数字商品, 数字化商品, 虚拟商品, digital goods, download",
    "periodical": "报纸, 期刊, 杂志, 报刊, 报纸期刊, periodicals, magazine, newspaper",
}


def _word(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


class Vocabulary(Generic[S]):
    """The words for each of a few values. `own` adds the user's, from word to value."""

    def __init__(self, words: Mapping[S, str], own: Mapping[str, str] | None = None) -> None:
        self._values = " | ".join(words)
        self._meanings = {
            _word(word): value for value, known in words.items() for word in _names(f"{value},{known}") if word
        }
        for word, value in (own or {}).items():
            if (meaning := self.get(value)) is None:
                raise DataError(f"There is no status {value}. Use one of {self._values}.")
            self._meanings[_word(word)] = meaning

    def get(self, word: str) -> S | None:
        return self._meanings.get(word) or self._meanings.get(_word(word))

    def parse(self, word: str) -> S:
        if (meaning := self.get(word)) is None:
            raise ValueError(f'is not a status that kefu knows. Pass --status "{word[:60]}=…" with {self._values}')
        return meaning
