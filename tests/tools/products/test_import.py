import json
from datetime import timedelta
from decimal import Decimal

import pytest

from kefu_tools.contract.errors import DataError
from tests.conftest import NOW

ENGLISH = """name,sku,price,stock,url,Memory,Weight (kg),Cost
Slate,S-8,"1,999.00",4,https://shop.example.com/s8,8 GB,1.2,900
Slate,S-16,2499,0,https://shop.example.com/s16,16 GB,1.255,1100
"""
CHINESE = """商品名称;商家编码;售价（元）;库存;商品链接;内存;重量(kg);成本价
Slate;S-8;1999,00;4件;https://shop.example.com/s8;8 GB;1,2;900
Slate;S-16;￥2499;缺货;https://shop.example.com/s16;16 GB;1,255;1100
"""
SHOPIFY = """Handle,Title,Body (HTML),Option1 Name,Option1 Value,Variant SKU,\
Variant Grams,Variant Price,Image Src,Status
tee,Tee,<p>Soft</p>,Size,M,,150,19.90,https://shop.example.com/1.png,active
tee,,,,L,,170,21.90,,
tee,,,,,,,,https://shop.example.com/2.png,
cap,Cap,,Title,Default Title,,0,9.00,,draft
cap,,,,Red,,0,9.00,,
"""


@pytest.mark.parametrize(("text", "encoding"), [(ENGLISH, "utf-8"), (CHINESE, "gbk")])
def test_either_languages_headers_give_the_same_answers(each_database, load, use, text, encoding):
    assert load(text, encoding=encoding).added == 1
    assert use("read_product", source_id="Slate").text.replace(" Quoted 29 June 2026 at 14:30.", "").splitlines() == [
        "- Slate (8 GB): ¥1,999, weight 1.2 kg, 4 in stock. https://shop.example.com/s8",
        "- Slate (16 GB): ¥2,499, weight 1.255 kg, sold out. https://shop.example.com/s16",
    ]


def test_the_shops_costs_never_become_specs(load, catalog):
    assert load(ENGLISH).warnings == ["Columns kept from customers: Cost."]
    assert catalog.named("S-8")[0].variants[0].specs == {"Memory": "8 GB", "Weight": "1.2 kg"}


def test_importing_again_adds_nothing_and_renews_the_time(load, catalog):
    load(ENGLISH)
    report = load(ENGLISH, later := NOW + timedelta(days=1))
    assert (report.added, report.updated, report.unchanged) == (0, 0, 1)
    assert [variant.at for product in catalog.some() for variant in product.variants] == [later, later]


def test_a_product_is_replaced_whole_and_the_others_stay(load, catalog):
    load(ENGLISH + "Mug,M,20,1,,,,\n")
    assert load("name,sku,price\nSlate,S-8,1899\n").updated == 1
    assert {v.sku: v.price for product in catalog.some() for v in product.variants} == {"M": 20, "S-8": 1899}
    assert catalog.named("S-16") == []


def test_a_product_taken_off_sale_is_removed(load, catalog):
    load(ENGLISH)
    assert load("名称,价格,状态\nSlate,1999,下架\n").removed == 1
    assert catalog.some() == []


def test_a_dry_run_counts_and_saves_nothing(load, catalog):
    assert load(ENGLISH, dry_run=True).added == 1
    assert catalog.some() == []


def test_a_shopify_export_keeps_options_and_skips_pictures_and_drafts(load, catalog):
    load(SHOPIFY)
    (tee,) = catalog.some()
    assert [(v.label, v.price, v.specs, v.stock, v.url) for v in tee.variants] == [
        ("M", Decimal("19.90"), {"Size": "M", "weight": "150 g"}, None, None),
        ("L", Decimal("21.90"), {"Size": "L", "weight": "170 g"}, None, None),
    ]
    assert tee.description == "Soft"


def test_json_may_nest_variants_and_specs(load, catalog):
    variants = [{"sku": f"S-{n}", "price": 100 * n, "specs": {"memory": f"{n} GB"}} for n in (8, 16)]
    load(json.dumps([{"name": "Slate", "price": 800, "url": "https://shop.example.com/s", "variants": variants}]))
    assert [(v.sku, v.price, v.specs) for v in catalog.some()[0].variants] == [
        ("S-8", 800, {"memory": "8 GB"}),
        ("S-16", 1600, {"memory": "16 GB"}),
    ]


def test_two_pages_about_one_variant_keep_both_weights(load, use):
    load("name,sku,price,url,weight\nSlate,S,10,https://a.example.com,1.4kg\nSlate,S,10,https://b.example.com,1.6kg\n")
    assert "unverified: the sources give 1.4kg and 1.6kg" in use("search_products", query="slate").text


def test_other_headers_can_be_mapped(load, catalog):
    load("Ware,Preis\nMug,€12.50\n", mapping={"name": "Ware", "price": "Preis"})
    assert [(v.price, v.currency) for v in catalog.some()[0].variants] == [(Decimal("12.50"), "EUR")]
    with pytest.raises(DataError, match="Lager"):
        load(ENGLISH, mapping={"stock": "Lager"})


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Mug,M,from 20,1,,,,", 'price "from 20" is not an amount'),
        ("Mug,M,,1,,,,", "gives no price"),
        ('Mug,M,20,1,,,"1,355",', "is not clear as a number"),
        (",M,20,1,,,,", "name is empty"),
        ("Mug,M,20,some,,,,", 'stock "some" is not a whole number'),
        ("Mug,M,20,1,shop/mug,,,", "is not a link"),
        ("Slate,S-8,1,4,https://shop.example.com/s8,8 GB,1.2,", "also at goods.csv, row 2"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_saved(load, catalog, row, cause):
    with pytest.raises(DataError, match=f"^goods.csv, row 4: .*{cause}"):
        load(f"{ENGLISH}{row}\n")
    assert catalog.some() == []
