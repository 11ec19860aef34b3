"""The demo shop's orders, dated relative to the clock."""

from datetime import datetime, timedelta
from decimal import Decimal

from kefu_tools.shop.records import Item, Order, OrderStatus, Parcel, Refund, Scan

DEMO_CUSTOMERS = ("c1001", "c1002")
_STATION = "北京市海淀区中关村驿站"
_HUB = "北京顺义转运中心"


def _item(sku: str, name: str, name_en: str, price: int, category: str = "") -> Item:
    return Item(id=sku, name=name, name_en=name_en, unit_price=Decimal(price), category=category)


def demo_orders(now: datetime) -> list[Order]:
    """`now` is in the shop's time zone."""

    def ago(days: int, hour: int = 10, minute: int = 0) -> datetime:
        return now.replace(hour=hour, minute=minute, second=0, microsecond=0) - timedelta(days=days)

    def signed(number: str, at: datetime, carrier: str = "顺丰速运", place: str = _STATION) -> Parcel:
        scans = (Scan(at=at - timedelta(hours=20), text=f"已到达{_HUB}"), Scan(at=at, text=f"已签收：{place}"))
        return Parcel(
            number=number, order_id="", carrier=carrier, status="signed", location=place, signed_at=at, scans=scans
        )

    def moving(number: str, carrier: str, due_in: int) -> Parcel:
        return Parcel(
            number=number,
            order_id="",
            carrier=carrier,
            status="in_transit",
            location=_HUB,
            due_on=now.date() + timedelta(days=due_in),
            scans=(Scan(at=ago(1, 21, 5), text=f"已到达{_HUB}"),),
        )

    def order(number: str, age: int, items: list[Item], parcel: Parcel | None, customer: str = "c1001") -> Order:
        status: OrderStatus = "paid" if parcel is None else "delivered" if parcel.signed_at else "shipped"
        return Order(
            id=number,
            customer_id=customer,
            status=status,
            total=sum((item.unit_price for item in items), Decimal("0.00")),
            currency="CNY",
            items=tuple(items),
            placed_at=ago(age),
            address="北京市海淀区中关村大街1号" if customer == "c1001" else "上海市徐汇区漕溪北路88号",
            email=f"{customer}@example.com",
            phone=f"1380000{customer[1:]}",
            parcels=(parcel.model_copy(update={"order_id": number}),) if parcel else (),
        )

    vacuum = _item("S10-PRO", "比特 S10 Pro 扫地机", "Bit S10 Pro robot vacuum", 1999)
    keyboard = _item("KB-87", "比特机械键盘", "Bit mechanical keyboard", 459)
    purifier = _item("AIR-3", "比特空气净化器", "Bit air purifier", 899)
    speaker = _item("SPK-M", "比特蓝牙音箱", "Bit Bluetooth speaker", 399)
    lamp = _item("LAMP-2", "比特护眼台灯", "Bit desk lamp", 199)
    bank = _item("PWR-20", "比特充电宝", "Bit power bank", 129)
    kettle = _item("KET-1", "比特恒温电水壶", "Bit electric kettle", 299)
    television = _item("TV-75", "比特智能电视", "Bit smart TV", 5999)
    cherries = _item("FRUIT-C", "新鲜水果车厘子礼盒", "Fresh fruit box (cherries)", 168, "perishable")
    headphones = _item("NEB-ANC", "星云降噪耳机", "Nebula noise-cancelling headphones", 699)
    theirs = signed("YT9900112233", ago(2, 11, 20), "圆通速递", "上海市徐汇区漕溪北路驿站")
    return [
        order("88231", 9, [vacuum], signed("SF1234567890", ago(7, 14, 30))),
        order("ORD20240601", 2, [keyboard], moving("SF1234567891", "顺丰速运", 2)),
        order("ORD20240530", 30, [purifier], signed("SF1234567892", ago(28, 14, 32))),
        order("56789", 8, [speaker], signed("SF1234567893", ago(5, 16, 10))),
        order("70001", 1, [lamp], None),
        order("70002", 3, [bank], moving("123456", "中通快递", 1)),
        order("70003", 12, [kettle], signed("SF1234567894", ago(10, 15, 45))),
        order("70004", 4, [television], signed("SF1234567895", ago(2, 12, 15))),
        order("70005", 2, [cherries], signed("SF1234567896", ago(1, 9, 40))),
        order("99001", 5, [headphones], theirs, "c1002"),
    ]


def demo_refund(now: datetime) -> Refund:
    return Refund(
        id="RF56K7M2QX4T",
        order_id="56789",
        customer_id="c1001",
        kind="no_reason",
        reason="不想要了",
        item_ids=("SPK-M",),
        amount=Decimal("399.00"),
        currency="CNY",
        status="approved",
        created_at=now - timedelta(days=2),
        updated_at=now - timedelta(days=1),
        approved_at=now - timedelta(days=1),
    )
