"""The product CSV of Magento 2 and Adobe Commerce."""

import html
import re
from collections.abc import Iterator

from catwalk.shop.items import (
    AVAILABLE,
    COLOUR,
    DESCRIPTION,
    IMAGE_URL,
    NAME,
    PRICE,
    REGULAR_PRICE,
    URL,
    Item,
    Value,
    Variant,
    fold,
)
from loaders.catalogues.attributes import clearing_the_rest, read_attributes
from loaders.catalogues.cells import Cell
from loaders.catalogues.departments import filed_under
from loaders.catalogues.mapping import ITEM_ID
from loaders.catalogues.products import Export, as_published, require_ids, sound, summary
from loaders.catalogues.prose import plain_text
from loaders.catalogues.sales import SALE_END, SALE_PRICE, SALE_START, prices_today
from loaders.catalogues.sheet import Record, Sheet, records
from loaders.catalogues.values import in_stock, is_one
from loaders.tables.table import Table

TITLE = "Magento products"

NAMES = {
    ITEM_ID: ("sku",),
    NAME: (),
    DESCRIPTION: ("short_description",),
    PRICE: (),
    SALE_PRICE: ("special_price",),
    SALE_START: ("special_price_from_date",),
    SALE_END: ("special_price_to_date",),
    IMAGE_URL: ("base_image",),
    URL: ("url_key",),
    **dict.fromkeys(("store_view_code", "product_type", "product_online", "visibility", "categories"), ()),
    **dict.fromkeys(
        ("is_in_stock", "qty", "allow_backorders", "manage_stock", "use_config_manage_stock"), ()
    ),
    **dict.fromkeys(("additional_attributes", "configurable_variations"), ()),
}
OF_VARIANTS = (PRICE, REGULAR_PRICE, AVAILABLE, IMAGE_URL)

_PAIR = re.compile(r'(?:^|,)(\w+)=((?:"(?:[^"]|"")*"\|?)+|.*?)(?=,\w+=|$)', re.DOTALL)
_HOUSEKEEPING = frozenset({"has_options", "required_options", "quantity_and_stock_status", "cost", "sku"})


def recognises(table: Table) -> bool:
    marks = ("attribute_set_code", "store_view_code", "configurable_variations", "product_online")
    return bool(table.find("sku") and table.find(*marks))


def read(sheet: Sheet) -> Export:
    skus = sheet.ids()
    require_ids(sheet, skus)
    # A store view's row only overrides some of the default row's texts.
    views = sheet.texts("store_view_code")
    places: dict[str, int] = {}
    for place, sku in enumerate(skus):
        if sku and (sku not in places or not views[place]):
            places[sku] = place
    sheet.report.count("further rows of a SKU, such as a store view's", sum(map(bool, skus)) - len(places))
    rows = _rows(sheet)
    children = sheet.read(
        "configurable_variations", lambda text: list(map(_pairs, re.split(r"\|(?=sku=)", text)))
    )
    options = _options(sheet, places, children)
    attributes = read_attributes(sheet, [_attributes(own, chosen) for own, chosen in options])
    families = {
        sku: [str(child.get("sku")) for child in children[place] or ()] for sku, place in places.items()
    }
    in_families = {child for family in families.values() for child in family}
    sheet.report.count("variants that are named but have no row", len(in_families - places.keys()))
    items, passed_over = [], []
    for sku, family in families.items():
        members = {child: places[child] for child in family if child in places}
        if sku in in_families and not family:
            continue
        if not sound(sheet, [places[sku], *members.values()]):
            passed_over.append(Item(sku))
            continue
        variants = [
            Variant(child, attributes[place] | {n: v for n, v in rows[place].items() if n in OF_VARIANTS})
            for child, place in members.items()
        ]
        items.append(_product(sku, rows[places[sku]] | attributes[places[sku]], variants))
    return Export(clearing_the_rest(items), bool(in_families) and in_families <= places.keys(), passed_over)


def _product(sku: str, fields: Record, variants: list[Variant]) -> Item:
    hidden = fields.pop("hidden")
    if variants:
        shown = [
            name for name in (PRICE, REGULAR_PRICE, COLOUR) if any(one.fields.get(name) for one in variants)
        ]
        fields |= summary(variants, shown)
        fields[AVAILABLE] = False if fields.get(AVAILABLE) is False and _any_in_stock(variants) else None
    return Item(sku, fields | ({AVAILABLE: False} if hidden else {}), tuple(variants))


def _any_in_stock(variants: list[Variant]) -> bool:
    return any(variant.fields.get(AVAILABLE) is not False for variant in variants)


def _rows(sheet: Sheet) -> list[Record]:
    table: dict[str, list[Value | None]] = sheet.table_of((NAME,))
    readers = {
        DESCRIPTION: plain_text,
        IMAGE_URL: lambda path: (
            None if path == "no_selection" else re.sub("^/", "/media/catalog/product/", path)
        ),
        URL: lambda key: key if "/" in key else f"/{key}.html",
    }
    table |= {field: list(sheet.read(field, reader)) for field, reader in readers.items() if field in sheet}
    table |= prices_today(sheet, PRICE) if PRICE in sheet else {}
    rows = records(table | {AVAILABLE: list(_stock(sheet))}, sheet.size)
    # Every path starts with the store's root category.
    paths = sheet.read(
        "categories", lambda text: filed_under(p.split("/")[1:] for p in re.split(r"[,|](?! )", text))
    )
    hidden = sheet.read("visibility", lambda text: fold(text) == "not visible individually")
    return as_published(rows, paths, sheet.read("product_online", is_one), hidden)


def _stock(sheet: Sheet) -> Iterator[bool | None]:
    fields = ("is_in_stock", "qty", "allow_backorders", "manage_stock", "use_config_manage_stock")
    marks, counts, *settings = (sheet.read(field, in_stock) for field in fields)
    # The export does not say whether the store counts stock at all. One that does has some.
    counting = any(counts)
    for kind, marked, count, backorders, managed, by_store in zip(
        sheet.read("product_type", fold), marks, counts, *settings, strict=True
    ):
        if managed is False and by_store is False:
            yield True
        elif counting and count is False and not backorders and kind in (None, "simple", "virtual"):
            yield False
        else:
            yield marked if marked is not None else count or None


Pairs = dict[str, Cell]


def _options(
    sheet: Sheet, places: dict[str, int], children: list[list[Pairs] | None]
) -> Iterator[tuple[Pairs, Pairs]]:
    """Each row's own attributes, and the options that its parent lists for it."""
    chosen = {places.get(str(child.get("sku"))): child for family in children for child in family or ()}
    for place, own in enumerate(sheet.read("additional_attributes", _pairs)):
        yield own or {}, chosen.get(place, {})


def _attributes(own: Pairs, chosen: Pairs) -> list[tuple[str, Cell]]:
    options = {name: cell for name, cell in chosen.items() if name not in ("price", "image", "default")}
    return [(name, cell) for name, cell in (own | options).items() if name not in _HOUSEKEEPING]


def _pairs(text: str) -> Pairs:
    """`color=Blue,climate=Cool|Windy`, with or without quotes around the values."""
    pairs: Pairs = {}
    for name, written in _PAIR.findall(text):
        values = tuple(
            html.unescape(re.sub(r'^"(.*)"$', r"\1", one).replace('""', '"')) for one in written.split("|")
        )
        pairs[name] = values if len(values) > 1 else values[0]
    return pairs
