from kefu_tools.products.records import Product, Variant
from tests.conftest import NOW


def top(**fields):
    variants = [Variant(sku="TOP-1", label=size, price=40, currency="USD", at=NOW) for size in "SM"]
    return Product(id="top", name="Linen top", variants=variants, **fields)


def test_a_sku_finds_its_variant_and_its_siblings(demo):
    ((laptop, variant),) = demo.variants("a-8-512")
    assert (variant.price, [other.sku for other in laptop.variants]) == (5499, ["A-8-512", "A-16-512"])
    assert demo.variants("Laptop A") == []


def test_variants_that_share_a_sku_are_told_apart_by_their_labels(catalog):
    catalog.save([top()])
    assert [product.code_of(variant) for product, variant in catalog.variants("TOP-1")] == ["TOP-1 S", "TOP-1 M"]
    assert [variant.label for _, variant in catalog.variants("TOP-1 M")] == ["M"]


def test_a_tag_matches_whole_whatever_its_case_and_hyphens(catalog):
    catalog.save([top(category="Clothing > Tops", keywords="Final Sale, custom fit, 定制 礼品")])
    tags = ["final-sale", "tops", "定制", "custom", "sale", ""]
    assert [tag for tag in tags if catalog.has_tag(tag)] == ["final-sale", "tops", "定制"]
