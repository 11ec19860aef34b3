"""Etsy's export, WooCommerce's in other languages, and a shop's own workbook."""

from decimal import Decimal
from pathlib import Path

import pytest
from openpyxl import Workbook

from kefu_tools.contract.errors import DataError
from kefu_tools.importers.products import import_products
from kefu_tools.shop.settings import ShopSettings
from tests.conftest import NOW

ETSY = (
    "TITLE,PRICE,CURRENCY_CODE,QUANTITY,MATERIALS,IMAGE1,VARIATION 1 TYPE,VARIATION 1 NAME,VARIATION 1 VALUES,"
    "VARIATION 2 TYPE,VARIATION 2 NAME,VARIATION 2 VALUES,SKU\n"
)
RUSSIAN = """ID,Тип,Артикул,Имя,Опубликован,Видимость в каталоге,В наличии?,Базовая цена
1,simple,CAP-1,Шапка,1,visible,0,20
2,simple,SC-1,Шарф,'-1,visible,1,25
"""


def variants(catalog):
    return [variant for product in sorted(catalog.some(10), key=lambda p: p.id) for variant in product.variants]


def test_an_etsy_listing_is_one_product_with_a_variant_for_each_value(load, catalog):
    sizes = [f"{size}x{size + 2}" for size in range(8, 32, 2)]
    skus = [f"POSTER0000001_54{number:02}" for number in range(12)]
    load(ETSY + f'Poster,18,USD,99,paper,https://i.example/1.jpg,Custom,Size,"{",".join(sizes)}",,,,"{",".join(skus)}"')
    found = variants(catalog)
    assert [(variant.label, variant.sku) for variant in found] == list(zip(sizes, skus, strict=True))
    assert (found[0].currency, found[0].stock, found[0].specs) == ("USD", True, {"Materials": "paper", "Size": "8x10"})


def test_etsys_skus_are_not_guessed_and_listings_may_share_a_title(load, catalog):
    load(ETSY + 'Tee,18,USD,9,,,Size,,"S,M",Color,Colour,"Red, dark,Blue","A,B,C,D"\nTee,12,USD,3,,,,,,,,,T-1\n')
    assert [(variant.sku, variant.price, variant.stock) for variant in variants(catalog)] == [
        *((f"Tee {label}", 18, True) for label in ("S/Red, dark", "S/Blue", "M/Red, dark", "M/Blue")),
        ("T-1", 12, 3),
    ]


@pytest.mark.parametrize("mapping", [None, {"name": "Имя", "price": "Базовая цена"}])
def test_translated_woocommerce_headers_keep_a_draft_off_sale(load, catalog, mapping):
    load(RUSSIAN, mapping=mapping)
    assert [(variant.sku, variant.sold_out) for variant in variants(catalog)] == [("CAP-1", True)]


@pytest.mark.parametrize("barcode", [[], ["GTIN"]])
def test_a_whole_woocommerce_export_is_read_in_any_language(load, catalog, barcode):
    def line(first, cells):
        rest = [cells.get(at, "") for at in range(3, 39)]
        return ",".join([*first, *barcode, *rest]) + "\n"

    header = {at: "ü" * at for at in range(3, 33)} | {18: "w (kg)", 19: "a (cm)", 20: "b (cm)", 21: "c (cm)"}
    header |= {
        33: "İndirme 1 adı",
        34: "İndirme 1 URL",
        35: "N 1 isim",
        36: "N 1 değer",
        37: "N 1 gör",
        38: "N 1 genel",
    }
    load(
        line(["ID", "Tür", "Kod"], header)
        + line(["1", "variable", "T"], {3: "Tee", 4: "1", 18: "0.2", 33: "File", 34: "file.zip"})
        + line(
            ["2", "variation", "T-S"], {3: "Tee S", 4: "1", 14: "4", 24: "8", 25: "10", 32: "T", 35: "Beden", 36: "S"}
        )
        + line(["3", "simple", "D"], {3: "Draft", 4: "-1", 25: "5"})
    )
    (variant,) = variants(catalog)
    assert (variant.price, variant.stock, variant.specs) == (8, 4, {"Beden": "S", "Weight": "0.2 kg"})


def test_part_of_one_in_an_unknown_language_is_refused_even_when_mapped(load):
    with pytest.raises(DataError, match="WooCommerce export in a language that is not known"):
        load("ID,Tür,İsim,Yayımlanmış,Fiyat\n1,simple,Draft,-1,5\n", mapping={"name": "İsim", "price": "Fiyat"})


def test_a_sellers_login_and_contacts_are_kept_from_customers(load, catalog):
    header = "name,price,Seller Username,shopLogin,卖家昵称,联系电话,Updated by,Ref,Compatible phones,Powered by"
    report = load(f"{header}\nCup,9,ann,ann,ann,555,Ann,ann@example.com,Any,USB\n")
    assert variants(catalog)[0].specs == {"Compatible phones": "Any", "Powered by": "USB"}
    assert "Seller Username" in report.warnings[0]


def test_a_workbook_keeps_its_formats_links_and_merged_names(catalog):
    book = Workbook()
    sheet = book.active
    for row in (["name", "price", "url", "Size", "Cotton"], ["Tee", 12.499, "View", "S", 0.95], [None, 13, None, "M"]):
        sheet.append(row)
    sheet["B2"].number_format = sheet["B3"].number_format = "[$€-407]#,##0"
    sheet["E2"].number_format = "0%"
    sheet["C2"].hyperlink = "https://shop.example/tee"
    for cells in ("A2:A3", "C2:C3", "E2:E3"):
        sheet.merge_cells(cells)
    book.save("goods.xlsx")
    import_products(catalog, [Path("goods.xlsx")], ShopSettings(), NOW)
    assert [(v.price, v.currency, v.url, v.specs["Cotton"]) for v in variants(catalog)] == [
        (price, "EUR", "https://shop.example/tee", "95%") for price in (Decimal("12.499"), 13)
    ]
