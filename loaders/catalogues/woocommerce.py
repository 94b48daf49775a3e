"""The product CSV of WooCommerce's own exporter."""

import html
import re
from collections.abc import Iterable

from catwalk.shop.items import (
    AVAILABLE,
    COLOUR,
    DESCRIPTION,
    IMAGE_URL,
    NAME,
    PRICE,
    REGULAR_PRICE,
    SKU,
    URL,
    Item,
    Value,
    Variant,
    fold,
)
from loaders.catalogues.attributes import clearing_the_rest, read_attributes
from loaders.catalogues.cells import Cell, read_id
from loaders.catalogues.departments import filed_under
from loaders.catalogues.mapping import ITEM_ID
from loaders.catalogues.products import Export, Ids, as_published, places_by, require_ids, sound, summary
from loaders.catalogues.prose import plain_text
from loaders.catalogues.sales import SALE_END, SALE_PRICE, SALE_START, prices_today
from loaders.catalogues.sheet import Record, Sheet, records
from loaders.catalogues.values import is_one
from loaders.tables.table import Table

TITLE = "WooCommerce products"

NAMES = {
    ITEM_ID: ("ID", "SKU"),
    SKU: (),
    "type": (),
    "parent": (),
    NAME: (),
    DESCRIPTION: ("Short description",),
    "published": (),
    "visibility": ("Visibility in catalog",),
    AVAILABLE: ("In stock?",),
    REGULAR_PRICE: (),
    SALE_PRICE: (),
    SALE_START: ("Date sale price starts",),
    SALE_END: ("Date sale price ends",),
    "categories": (),
    "tags": (),
    "brand": ("Brands",),
    IMAGE_URL: ("Images",),
    URL: ("External URL",),
}
OF_VARIATIONS = (SKU, PRICE, REGULAR_PRICE, AVAILABLE, IMAGE_URL)


def recognises(table: Table) -> bool:
    marks = ("Visibility in catalog", "Is featured?", "Attribute 1 value(s)", "Date sale price starts")
    return bool(table.find(*marks)) or table.has("Type", "Regular price", "Parent")


def read(sheet: Sheet) -> Export:
    skus = sheet.read(SKU, lambda text: read_id(_unescaped(text)))
    numbers = sheet.cells(column) if (column := sheet.table.find("ID")) else [None] * sheet.size
    references = [f"id:{number}" if number else None for number in numbers]
    ids = [
        id_ or sku or (str(number) if number else None)
        for id_, sku, number in zip(sheet.ids(), skus, numbers, strict=True)
    ]
    require_ids(sheet, ids)
    rows, attributes = _rows(sheet, skus), read_attributes(sheet, _attributes(sheet))
    is_variation = sheet.read("type", lambda text: "variation" in fold(text))
    owners = _owners(sheet, ids, zip(references, skus, strict=True), is_variation)
    items, passed_over = [], []
    for item_id, places in places_by(owners).items():
        if not sound(sheet, places):
            passed_over.append(Item(item_id))
            continue
        own = next(place for place in reversed(places) if not is_variation[place])
        variants = {
            id_: Variant(
                id_, attributes[place] | {n: v for n, v in rows[place].items() if n in OF_VARIATIONS}
            )
            for place in places
            if is_variation[place] and (id_ := ids[place])
        }
        items.append(_product(item_id, rows[own] | attributes[own], list(variants.values())))
    return Export(clearing_the_rest(items), any(is_variation), passed_over)


def _product(item_id: str, fields: Record, variants: list[Variant]) -> Item:
    hidden = fields.pop("hidden")
    if variants:
        fields |= summary(variants, [name for name in (PRICE, REGULAR_PRICE) if name in fields])
        fields[COLOUR] = fields.get(COLOUR) or summary(variants, [COLOUR])[COLOUR]
        # Its own mark only sums up its variations, and would outlast a restock of one of them.
        fields[AVAILABLE] = None
    return Item(item_id, fields | ({AVAILABLE: False} if hidden else {}), tuple(variants))


def _rows(sheet: Sheet, skus: list[str | None]) -> list[Record]:
    table: dict[str, list[Value | None]] = sheet.table_of((NAME, AVAILABLE, URL))
    readers = {
        DESCRIPTION: lambda text: plain_text(text.replace("\\n", " ")),
        IMAGE_URL: lambda text: _split(text)[0],
        "tags": _split,
        "brand": _one_or_many,
    }
    table |= {field: list(sheet.read(field, reader)) for field, reader in readers.items() if field in sheet}
    table |= {SKU: list(skus)} if SKU in sheet else {}
    table |= prices_today(sheet, REGULAR_PRICE) if REGULAR_PRICE in sheet else {}
    rows = records(table, sheet.size)
    paths = sheet.read("categories", lambda text: filed_under(path.split(">") for path in _split(text)))
    hidden = sheet.read("visibility", lambda text: fold(text) == "hidden")
    return as_published(rows, paths, sheet.read("published", is_one), hidden)


def _attributes(sheet: Sheet) -> list[list[tuple[str, Cell]]]:
    """A variation that leaves an attribute empty comes in all of its product's values."""
    rows: list[list[tuple[str, Cell]]] = [[] for _ in range(sheet.size)]
    for column in sheet.table.columns:
        numbered = re.fullmatch(r"attribute\W?(\d+)\W?name", column.replace("_", " "), re.IGNORECASE)
        if numbered and (values := sheet.table.find(f"Attribute {numbered[1]} value(s)")):
            sheet.report.understood |= {column: "an attribute's name", values: "its values"}
            for row, name, cell in zip(rows, sheet.cells(column), sheet.cells(values), strict=True):
                if name and cell:
                    row.append((str(name), _one_or_many(str(cell))))
    return rows


def _owners(
    sheet: Sheet, ids: Ids, names: Iterable[Ids], is_variation: list[bool | None]
) -> list[str | None]:
    """Each row's product. A variation names its parent by SKU, or as `id:123`."""
    products = {
        name: id_
        for id_, own_names, variation in zip(ids, names, is_variation, strict=True)
        for name in own_names
        if name and not variation
    }
    owners = list(ids)
    for place, parent in enumerate(sheet.read("parent", _unescaped)):
        if is_variation[place]:
            owners[place] = products.get(parent or "")
            if owners[place] is None:
                sheet.fault(place, "the variation's parent is not in this file", "parent")
    return owners


def _split(text: str) -> tuple[str, ...]:
    r"""Values are separated by commas, and a comma within one is written `\,`."""
    parts = (html.unescape(part).replace("\\,", ",").strip() for part in re.split(r"(?<!\\),", text))
    return tuple(dict.fromkeys(filter(None, parts))) or (text,)


def _one_or_many(text: str) -> Cell:
    values = _split(text)
    return values if len(values) > 1 else values[0]


def _unescaped(text: str) -> str:
    """The exporter puts an apostrophe before what a spreadsheet would take for a formula."""
    return re.sub(r"^'(?=[=+\-@])", "", text)
