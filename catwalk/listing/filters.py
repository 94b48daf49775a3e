"""Filters such as `colour:Black` and `price<=50`, and the items and variants that pass them."""

import math
import operator
import re
from collections.abc import Iterable
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from catwalk.arrays import Mask
from catwalk.errors import InputError
from catwalk.shop.catalogue import Catalogue
from catwalk.shop.columns import MISSING, Column
from catwalk.shop.items import fold

FILTER = re.compile(r"(.+?)(<=|>=|!=|<|>|:|=)(.+)", re.DOTALL)
COMPARISONS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
REMEMBERED_FILTERS = 64


@dataclass(frozen=True)
class Condition:
    attribute: str
    operator: str
    value: str


Filters = tuple[Condition, ...]


@dataclass(frozen=True)
class Matches:
    """The available items that pass, and of those items the variants in stock on which they do."""

    items: Mask
    variants: Mask


def parse_filters(texts: Iterable[str]) -> Filters:
    return tuple(_parse(text) for text in texts)


def matching(catalogue: Catalogue, filters: Filters) -> Matches:
    """Values of one attribute are ORed; bounds, `!=` and attributes are ANDed. Do not change the masks."""
    remembered = _matches.setdefault(catalogue, {})
    found = remembered.get(filters)
    if found is None:
        if len(remembered) >= REMEMBERED_FILTERS:
            remembered.clear()
        found = remembered[filters] = _match(catalogue, filters)
    return found


_matches: WeakKeyDictionary[Catalogue, dict[Filters, Matches]] = WeakKeyDictionary()


def _parse(text: str) -> Condition:
    parts = FILTER.fullmatch(text)
    if not parts:
        raise InputError(f"The filter {text!r} is not of the form colour:Black or price<=50.", "filter")
    attribute, sign, value = parts.groups()
    if sign in COMPARISONS and not _is_number(value):
        raise InputError(f"The filter {text!r} needs a number after {sign}.", "filter")
    return Condition(fold(attribute), ":" if sign == "=" else sign, value)


def _is_number(text: str) -> bool:
    try:
        return math.isfinite(float(text))
    except ValueError:
        return False


def _match(catalogue: Catalogue, filters: Filters) -> Matches:
    """It runs again after every change of stock, so the variants are gone through only if they matter."""
    variants = catalogue.variants
    items, passing = catalogue.available, variants.in_stock
    by_variant = np.ones(len(catalogue), bool)
    for attribute in {condition.attribute for condition in filters}:
        conditions = [condition for condition in filters if condition.attribute == attribute]
        of_item = _passes(catalogue.column(attribute), conditions)
        if own := variants.columns.get(attribute):
            inherited = (own.codes == MISSING) & of_item.take(variants.item)
            passing = passing & (inherited | ((own.codes != MISSING) & _passes(own, conditions)))
            by_variant &= of_item
        else:
            items = items & of_item
    if passing is not variants.in_stock:
        by_variant[variants.item.compress(variants.live)] = False
        by_variant[variants.item.compress(passing)] = True
        items = items & by_variant
    return Matches(items, passing)


def _passes(column: Column, conditions: list[Condition]) -> Mask:
    wanted = [condition.value for condition in conditions if condition.operator == ":"]
    passes = _equals(column, wanted) if wanted else np.ones(len(column.codes), bool)
    for condition in conditions:
        if condition.operator == "!=":
            passes &= ~_equals(column, [condition.value])
        elif compare := COMPARISONS.get(condition.operator):
            passes &= compare(column.numbers, float(condition.value))
    return passes


def _equals(column: Column, wanted: list[str]) -> Mask:
    """`price:49.90` finds the number 49.9, but `code:007` does not find the word 7."""
    has_numbers = any(isinstance(value, int | float) for value in column.values[1:2])
    return column.holds([*wanted, *(float(word) for word in wanted if has_numbers and _is_number(word))])
