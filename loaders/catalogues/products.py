"""From rows to products with variants."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from catwalk.shop.columns import words
from catwalk.shop.items import (
    AVAILABLE,
    CATEGORY,
    COLOUR,
    GENDER,
    MAX_ID_LENGTH,
    NOT_TRAITS,
    PRICE,
    REGULAR_PRICE,
    SIZE,
    SKU,
    STOCK_COUNTS,
    SUBCATEGORY,
    Item,
    Value,
    Variant,
    describes,
    fold,
)
from loaders.catalogues.cells import is_missing
from loaders.catalogues.sheet import Record, Sheet

Ids = Sequence[str | None]

OF_VARIANTS = frozenset({SKU, SIZE, AVAILABLE, *STOCK_COUNTS})
"""Fields that stay with the variant even when all of a product's variants agree."""


@dataclass(frozen=True)
class Export:
    items: list[Item]
    all_variants: bool = False
    """Whether each product lists every variant that it has."""
    passed_over: list[Item] = field(default_factory=list)
    """What the rejected rows named. It is left as it is, and is not missing."""


def places_by(keys: Iterable[str | None]) -> dict[str, list[int]]:
    """The rows that have each key, in the file's order."""
    places: dict[str, list[int]] = {}
    for place, key in enumerate(keys):
        if key is not None:
            places.setdefault(key, []).append(place)
    return places


def require_ids(sheet: Sheet, ids: Ids) -> None:
    for place, id_ in enumerate(ids):
        if id_ is None:
            sheet.fault(place, "the row has no id")


def sound(sheet: Sheet, places: Collection[int]) -> bool:
    """Whether all of a product's rows were read. If not, all are rejected, so as to be mended together."""
    if sheet.faults.keys().isdisjoint(places):
        return True
    for place in places:
        sheet.fault(place, "another row of this product was rejected")
    return False


def as_published(
    rows: list[Record],
    departments: Iterable[Record | None],
    published: Iterable[bool | None],
    hidden: Iterable[bool | None],
) -> list[Record]:
    """Add where a shop files each row, and whether it shows it. A row's own columns come first."""
    for row, filed, is_published, is_hidden in zip(rows, departments, published, hidden, strict=True):
        row |= {name: value for name, value in (filed or {}).items() if name not in row}
        row["hidden"] = is_published is False or bool(is_hidden)
        if is_published is False:
            row[AVAILABLE] = False
    return rows


def variant_id(item_id: str, options: Iterable[Value | None]) -> str:
    """The id of a variant that has none of its own."""
    ending = "".join(f"/{option}" for option in options if option is not None)[-MAX_ID_LENGTH // 2 :]
    return item_id[: MAX_ID_LENGTH - len(ending)] + ending


def summary(variants: Sequence[Variant], names: Iterable[str]) -> Record:
    """What a product shows of its variants' fields: the lowest price, every colour, the first image."""
    return {name: _summed_up(name, [variant.fields for variant in variants]) for name in names}


def from_variants(item_id: str, rows: Mapping[str, Record], own: Record | None = None) -> Item:
    """A product from rows that each describe one variant in full. `own` is its own row, if it has one."""
    names = dict.fromkeys(name for row in rows.values() for name in row if name.lower() not in OF_VARIANTS)
    variants = [Variant(id_, row) for id_, row in rows.items()]
    fields = summary(variants, names)
    if any(AVAILABLE in row for row in rows.values()):
        fields[AVAILABLE] = None
    fields |= {name: value for name, value in (own or {}).items() if value is not None or name not in fields}
    # A later file may change these for one variant alone, so each keeps its own.
    for name in names.keys() - {PRICE, REGULAR_PRICE, COLOUR}:
        if all(row.get(name) == fields[name] for row in rows.values()):
            for row in rows.values():
                row[name] = None
    return Item(item_id, fields, tuple(variants))


def under_parents(ids: Ids, parents: Ids) -> tuple[Ids, Ids]:
    """Each row's product and variant, where a row with a parent is a variant of it."""
    parents = [
        None if parent is None or parent == "0" or is_missing(parent) else parent for parent in parents
    ]
    pairs = list(zip(ids, parents, strict=True))
    return [parent or id_ for id_, parent in pairs], [id_ if parent else None for id_, parent in pairs]


def gather(sheet: Sheet, ids: Ids, variants: Ids, rows: list[Record]) -> Export:
    """Products from rows, each of which describes the product `ids[row]` or its variant `variants[row]`."""
    items, repeats = [], 0
    for item_id, places in places_by(ids).items():
        read = [place for place in places if place not in sheet.faults]
        by_variant = {variants[place]: rows[place] for place in read}
        repeats += len(read) - len(by_variant)
        own = by_variant.pop(None, None)
        if by_variant:
            items.append(from_variants(item_id, {str(id_): row for id_, row in by_variant.items()}, own))
        elif own is not None:
            items.append(Item(item_id, own))
    sheet.report.count("rows replaced by a later row with the same id", repeats)
    named = ((ids[place], variants[place]) for place in sheet.faults)
    return Export(
        items, passed_over=[Item(id_, {}, (Variant(of),) if of else ()) for id_, of in named if id_]
    )


def _summed_up(name: str, rows: list[Mapping[str, Value | None]]) -> Value | None:
    values = [row.get(name) for row in rows]
    given = [value for value in values if value is not None]
    if not given or (len(given) == len(values) and len(set(given)) == 1):
        return values[0]
    if name in (CATEGORY, SUBCATEGORY, GENDER) or (name in NOT_TRAITS and name != REGULAR_PRICE):
        return given[0]
    # A variant that lacks a field takes the product's, so the product may have it only if none lacks it.
    if len(given) < len(values):
        return None
    if name in (PRICE, REGULAR_PRICE):
        return min(value for value in given if isinstance(value, float))
    if not describes(name) or not all(isinstance(value, str | tuple) for value in given):
        return None
    listed = {fold(word): str(word) for value in reversed(given) for word in words(value)}
    return tuple(sorted(listed.values())) if len(listed) > 1 else given[0]
