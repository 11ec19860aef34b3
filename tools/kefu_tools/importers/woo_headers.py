"""WooCommerce writes an export's headers in the shop's language. This gives them in English.

A whole export has its columns in a fixed order, which is read in any language. One with chosen columns goes by the
translations below, which change from version to version.
"""

import re
from itertools import groupby

from kefu_tools.importers.columns import header_key, split_unit

_FIRST = ("ID", "Type", "SKU")
_BEFORE_WEIGHT = (
    "Name",
    "Published",
    "Is featured?",
    "Visibility in catalog",
    "Short description",
    "Description",
    "Date sale price starts",
    "Date sale price ends",
    "Tax status",
    "Tax class",
    "In stock?",
    "Stock",
    "Low stock amount",
    "Backorders allowed?",
    "Sold individually?",
)
_MEASURES = ("Weight", "Length", "Width", "Height")
_AFTER_HEIGHT = (
    "Allow customer reviews?",
    "Purchase note",
    "Sale price",
    "Regular price",
    "Categories",
    "Tags",
    "Shipping class",
    "Images",
    "Download limit",
    "Download expiry days",
    "Parent",
)
_ATTRIBUTE = ("name", "value(s)", "visible", "global")
_TRANSLATIONS = {
    "Type": "тип, typ, tipo, rodzaj, 类型, タイプ",
    "SKU": "артикул, artikelnummer, ugs, cod, ref",
    "Name": "имя, название, nombre, nom, nome, naam, nazwa, 名称, 名前",
    "Published": "опубликован, опубликовано, veröffentlicht, publicado, publié, pubblicato, gepubliceerd, "
    "opublikowano, opublikowany, 已发布, 公開済み",
    "Visibility in catalog": "видимость в каталоге, sichtbarkeit im katalog, visibilidad en el catálogo, "
    "visibilité dans le catalogue, visibilità nel catalogo, visibilidade no catálogo, zichtbaarheid in catalogus, "
    "widoczność w katalogu, 在列表页可见, 目录可见性, カタログでの可視性",
    "Short description": "краткое описание, короткое описание, kurzbeschreibung, descripción corta, "
    "description courte, breve descrizione, descrição curta, korte beschrijving, krótki opis, 简短描述, 簡単な説明",
    "Description": "описание, beschreibung, descripción, descrizione, descrição, beschrijving, opis, 描述, 説明",
    "Date sale price starts": "дата начала действия скидки, дата начала действия продажной цены, "
    "datum an dem angebotspreis beginnt, día en que empieza el precio rebajado, date de début de promo, 促销开始日期",
    "Date sale price ends": "дата окончания действия скидки, дата окончания действия продажной цены, "
    "datum an dem angebotspreis endet, día en que termina el precio rebajado, date de fin de promo, 促销截止日期",
    "In stock?": "в наличии, наличие, vorrätig, en inventario, existencias, en stock, em estoque, op voorraad, "
    "w magazynie, 有货, 在庫あり",
    "Stock": "запасы, lager, bestand, inventario, magazzino, estoque, voorraad, stan magazynowy, 库存, 在庫",
    "Backorders allowed?": "возможен ли предзаказ, задержанный заказ возможен, lieferrückstande erlaubt, "
    "permitir reservas de productos agotados, autoriser les commandes de produits en rupture, 允许缺货下单",
    "Sale price": "акционная цена, цена распродажи, angebotspreis, precio rebajado, tarif promo, prezzo in offerta, "
    "preço promocional, actieprijs, cena promocyjna, 促销价格, セール価格",
    "Regular price": "базовая цена, regulärer preis, precio normal, tarif régulier, prezzo di listino, preço, "
    "preço normal, reguliere prijs, cena, 常规售价, 常规价格, 標準価格",
    "Categories": "категории, kategorien, categorías, catégories, categorie, categorias, categorieën, kategorie, 分类",
    "Tags": "метки, schlagwörter, etiquetas, étiquettes, tagi, 标签, タグ",
    "Parent": "родительский, übergeordnetes produkt, superior, genitore, ascendente, hoofd, nadrzędny, 父级, 親",
}
_ENGLISH = {header_key(name): english for english, names in _TRANSLATIONS.items() for name in names.split(", ")}


def _weight_column(names: list[str]) -> int | None:
    """Where a whole export has its weight and its three lengths. Newer versions have a barcode column before them."""
    usual = len(_FIRST) + len(_BEFORE_WEIGHT)
    for at in (usual, usual + 1):
        units = [split_unit(name)[1] for name in names[at : at + len(_MEASURES)]]
        is_whole = len(names) >= at + len(_MEASURES) + len(_AFTER_HEIGHT)
        if is_whole and all(units) and units[0] != units[1] == units[2] == units[3]:
            return at
    return None


def _by_position(names: list[str], weight: int) -> list[str]:
    barcode = names[len(_FIRST) : weight - len(_BEFORE_WEIGHT)]
    measures = [f"{english} ({split_unit(name)[1]})" for english, name in zip(_MEASURES, names[weight:], strict=False)]
    fixed = [*_FIRST, *barcode, *_BEFORE_WEIGHT, *measures, *_AFTER_HEIGHT]
    return fixed + names[len(fixed) :]


def _attribute_number(name: str) -> str:
    found = re.search(r"\d+", name)
    return found[0] if found and ":" not in name else ""  # A plug-in's column starts with `Meta:`.


def _with_attributes(names: list[str]) -> list[str]:
    """Each attribute has a run of columns that share its number. So has each download, and those come first."""
    downloads = [at for at, name in enumerate(names) if _attribute_number(name) and "url" in name.lower()]
    start = max(downloads, default=-1) + 1
    english = names[:start]
    for number, group in groupby(names[start:], _attribute_number):
        run = list(group)
        if number and len(run) > 1:
            run[: len(_ATTRIBUTE)] = [f"Attribute {number} {part}" for part in _ATTRIBUTE[: len(run)]]
        english += run
    return english


def in_english(names: list[str]) -> list[str]:
    """The headers of a translated WooCommerce export in English, and any others as they are."""
    keys = list(map(header_key, names))
    if "regularprice" in keys:
        return list(names)
    if (weight := _weight_column(names)) and keys[0] == "id":
        return _with_attributes(_by_position(names, weight))
    english = [_ENGLISH.get(key, name) for key, name in zip(keys, names, strict=True)]
    if {"Regular price", "Published"} <= set(english):
        return _with_attributes(english)
    return list(names)
