"""Invented files, under the headers that Shopify and WooCommerce export."""

import json

import pytest

from kefu_tools.contract.errors import DataError

WOO_SIMPLE = """\
ID,Type,SKU,Name,Published,Is featured?,Visibility in catalog,Tax status,In stock?,Stock,Backorders allowed?,\
Weight (kg),Sale price,Regular price,Categories,Download 1 URL,Meta: _vendor_code
11,simple,CAP-1,Wool cap,1,0,visible,taxable,1,25,0,0.2,16,20,Hats,,V7
12,"simple, downloadable, virtual",PAT-1,Pattern,1,0,visible,taxable,1,,0,,,6,Patterns,https://files.example.com/p.pdf,
13,simple,CAP-2,Draft cap,'-1,0,visible,taxable,1,4,0,0.2,,30,Hats,,
14,simple,CAP-3,Private cap,0,0,visible,taxable,1,4,0,0.2,,30,Hats,,
15,simple,CAP-4,Hidden cap,1,0,hidden,taxable,1,4,0,0.2,,30,Hats,,
16,simple,CAP-5,Late cap,1,0,visible,taxable,backorder,-2,notify,,,30,Hats,,
17,grouped,SET,Set,1,0,visible,taxable,1,,0,,,,Hats,,
"""
WOO_VARIABLE = """\
ID,Type,SKU,Name,Published,In stock?,Stock,Weight (kg),Sale price,Regular price,Parent,\
Attribute 1 name,Attribute 1 value(s),Attribute 1 visible,Attribute 2 name,Attribute 2 value(s),Attribute 2 visible
22,variation,SCARF-R,Scarf - Red,1,1,3,,,25,SCARF,Colour,Red,,,,
21,variable,SCARF,Scarf,1,1,9,0.1,,,,Colour,"Red, Blue",1,Fabric,"wool\\, silk",1
23,variation,SCARF-B,Scarf - Blue,1,0,0,0.2,,25,id:21,Colour,Blue,,,,
24,variation,SCARF-G,Scarf - Green,0,1,1,,,25,SCARF,Colour,Green,,,,
25,variation,,Scarf - Grey,1,1,parent,,19,25,SCARF,Colour,Grey,,,,
31,variable,,Private belt,0,1,,,,,,Size,S,1,,,
32,variation,BELT-S,Private belt - S,1,1,,,,9,id:31,Size,S,,,,
41,simple,PIN,Pin,1,1,,,,2,,Metal,tin,1,Shelf,B4,0
52,variation,LOST,Lost - S,1,1,,,,9,id:51,Size,S,,,,
"""
SHOPIFY_NOW = """\
Title,URL handle,Description,Vendor,Type,Tags,Published on online store,Status,SKU,Barcode,Option1 name,Option1 value,\
Price,Compare-at price,Cost per item,Charge tax,Inventory tracker,Inventory quantity,\
Continue selling when out of stock,Weight value (grams),Weight unit for display,Requires shipping,Fulfillment service,\
Product image URL,Packed product length,specs.Fit
Tee,tee,Soft,Acme,Shirts,final-sale,TRUE,Active,T-S,123,Size,S,19,25,7,TRUE,shopify,0,DENY,150,g,TRUE,manual,,30,slim
,tee,,,,,,,T-M,124,,M,21,25,7,TRUE,shopify,0,CONTINUE,170,g,TRUE,manual,,30,
,tee,,,,,,,,,,,,,,,,,,,,,,https://shop.example.com/2.png,,
Till only,till,,,,,FALSE,Active,X-S,,Size,S,5,,,TRUE,shopify,3,DENY,0,g,TRUE,manual,,,
,till,,,,,,,X-M,,,M,5,,,TRUE,shopify,3,DENY,0,g,TRUE,manual,,,
"""


def variants(catalog, *fields):
    return [tuple(getattr(v, name) for name in fields) for product in catalog.some() for v in product.variants]


def test_shopifys_current_headers_give_specs_and_keep_its_bookkeeping_back(load, catalog):
    report = load(SHOPIFY_NOW)
    assert variants(catalog, "sku", "price", "stock", "specs") == [
        ("T-S", 19, 0, {"Size": "S", "weight": "150 g", "Vendor": "Acme", "Fit": "slim"}),
        ("T-M", 21, True, {"Size": "M", "weight": "170 g", "Vendor": "Acme", "Fit": "slim"}),
    ]
    assert catalog.has_tag("final-sale")
    assert report.notes == ["goods.csv: Shopify layout, UTF-8."]
    assert "Fulfillment service" in report.warnings[0]


@pytest.mark.parametrize(
    "text",
    [
        "Handle,Title,Option1 Name,Option1 Value,Variant SKU,Variant Price\ntop,Top,Size,S,T-1,40\ntop,,,M,T-1,40\n",
        "商品名称,货号,尺码,价格\nTop,T-1,S,40\nTop,T-1,M,40\n",
    ],
)
def test_sizes_that_share_a_sku_are_two_variants(load, use, text):
    load(text)
    assert [offer["source_id"] for offer in use("read_product", source_id="T-1").data["offers"]] == ["T-1 S", "T-1 M"]
    assert [offer["variant"] for offer in use("get_offer", product="T-1 M").data["offers"]] == ["Top (M)"]


def test_untracked_stock_and_backorders_can_be_bought(load, catalog):
    header = "Handle,Title,Variant Inventory Tracker,Variant Inventory Qty,Variant Inventory Policy,Variant Price"
    load(f"{header}\na,Stool,,0,deny,80\nb,Shelf,shopify,0,continue,45\nc,Desk,shopify,0,deny,90\n")
    assert variants(catalog, "sold_out") == [(False,), (False,), (True,)]


def test_a_shops_metafields_are_specs_of_every_variant_and_an_apps_are_not(load, catalog):
    fields = {
        "Seats (product.metafields.custom.seats)": "3",
        "Fabric (product.metafields.shopify.fabric)": "linen",
        "Buy-in (product.metafields.custom.supplier_cost)": "300",
        "Plans (product.metafields.custom.plans)": "https://files.example.com/plans.pdf",
        "Boost (product.metafields.shopify--discovery--product_search_boost.queries)": "couch",
    }
    header = f"Handle,Title,Option1 Name,Option1 Value,Variant Price,{','.join(fields)}"
    load(f"{header}\nsofa,Sofa,Colour,Sand,800,{','.join(fields.values())}\nsofa,,,Grey,820,,,,,\n")
    assert variants(catalog, "specs") == [({"Colour": c, "Seats": "3", "Fabric": "linen"},) for c in ("Sand", "Grey")]


def test_shopifys_json_leaves_out_what_was_never_published(load, catalog):
    variant = {"id": 7, "title": "Default Title", "price": "9.00", "inventory_management": None, "taxable": True}
    products = [
        {"id": n, "handle": title, "title": title, "published_at": day, "variants": [variant]}
        for n, (title, day) in enumerate([("Mug", "2026-01-01T00:00:00Z"), ("Secret", None)])
    ]
    load(json.dumps({"products": products}))
    assert variants(catalog, "sku", "label", "stock", "specs") == [("0", "", True, {})]


def test_a_title_may_be_as_long_as_shopify_allows(load, use):
    load(f"Handle,Title,Variant Price\nmug,{(title := 'Big ' * 63 + 'mug')},9\n")
    assert use("get_offer", product=title).card["name"] == title


def test_woocommerce_shows_no_draft_and_no_download_and_takes_the_sale_price(load, catalog):
    load(WOO_SIMPLE)
    assert variants(catalog, "sku", "price", "stock", "specs", "url") == [
        ("CAP-1", 16, 25, {"Weight": "0.2 kg"}, None),
        ("PAT-1", 6, True, {}, None),
        ("CAP-5", 30, True, {}, None),
    ]
    assert catalog.named("CAP-1")[0].category == "Hats"


def test_woocommerces_variations_join_their_product_and_take_after_it(load, catalog):
    report = load(WOO_VARIABLE)
    assert [product.name for product in catalog.some()] == ["Scarf", "Pin"]
    assert variants(catalog, "label", "price", "stock", "specs") == [
        ("Red", 25, 3, {"Colour": "Red", "Weight": "0.1 kg", "Fabric": "wool, silk"}),
        ("Blue", 25, 0, {"Colour": "Blue", "Weight": "0.2 kg", "Fabric": "wool, silk"}),
        ("Grey", 19, 9, {"Colour": "Grey", "Weight": "0.1 kg", "Fabric": "wool, silk"}),
        ("", 2, True, {"Metal": "tin"}),
    ]
    assert "parent is not in the files: 1 (goods.csv, row 10)" in report.warnings[0]


@pytest.mark.parametrize(
    ("starts", "ends", "price", "again"),
    [("2026-06-01", "2026-06-28 23:59:59", 20, ""), ("", "2026-06-29", 16, "06-29"), ("2026-07-01", "", 20, "07-01")],
)
def test_a_sale_price_holds_only_between_its_dates(load, catalog, starts, ends, price, again):
    header = "Name,Published,Date sale price starts,Date sale price ends,Sale price,Regular price"
    report = load(f"{header}\nCap,1,{starts},{ends},16,20\n")
    assert variants(catalog, "price") == [(price,)]
    assert [w for w in report.warnings if "sale" in w] == [
        f"A sale starts or ends on 2026-{again}. Import again then."
    ][: bool(again)]


def test_a_shops_own_sheet_keeps_unpublished_goods_and_files_back_too(load, catalog):
    load("name,price,published,File\nBook,9,yes,https://files.example.com/book.pdf\nSequel,9,no,\n")
    assert variants(catalog, "sku", "specs") == [("Book", {})]
    with pytest.raises(DataError, match='published "soon" does not say whether customers may see this'):
        load("name,price,published\nBook,9,soon\n")


def test_an_export_that_went_through_a_spreadsheet_gives_the_same_specs(load, catalog):
    load(WOO_VARIABLE)
    clean = variants(catalog, "label", "specs")
    load(
        WOO_VARIABLE.replace('Colour,"Red', 'ＣＯＬＯＵＲ.,"Red').replace(",0.1,", ",1E-01,").replace("f,1,", "f,1.00,")
    )
    assert variants(catalog, "label", "specs") == clean
    load("HANDLE,TITLE,VARIANT PRICE,SEATS （PRODUCT.METAFIELDS.CUSTOM.SEATS）,WIDTH\nsofa,Sofa,800,3,#DIV/0!\n")
    assert catalog.named("sofa")[0].variants[0].specs == {"SEATS": "3"}
