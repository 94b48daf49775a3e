import random

import pytest

from catwalk.errors import InputError
from catwalk.shop.catalogue import Catalogue
from catwalk.shop.items import Item, Variant, is_code


def test_a_product_is_available_if_it_is_listed_and_in_stock_in_some_variant():
    out, there = Variant("out", {"available": False}), Variant("there")
    items = [
        Item("plain"),
        Item("one left", variants=(out, there)),
        Item("sold out", variants=(out,)),
        Item("withdrawn", {"available": False}, (there,)),
        Item("from events", listed=False),
    ]
    assert Catalogue.of(items).available.tolist() == [True, True, False, False, False]
    assert Catalogue().updated({1: items[-1]}).available.tolist() == [False, True]


def test_a_listed_items_id_comes_before_an_alias_and_an_alias_before_an_unlisted_item():
    catalogue = Catalogue.of([Item("a", listed=False), Item("b"), Item("c", aliases=("a", "b"))])
    assert [catalogue.find(id_) for id_ in "abcd"] == [2, 1, 2, None]


def test_names_and_words_match_in_any_case_and_true_is_not_one():
    catalogue = Catalogue.of(
        [Item("a", {"Fit": ("Slim", "Long")}), Item("b", {"fit": True}), Item("c", {"FIT": 1})]
    )
    assert catalogue.column("fit").holds(["slim ", 1]).tolist() == [True, False, True]
    with pytest.raises(InputError, match="The shop has: Fit"):
        catalogue.require("cut", "filter")


def test_traits_leave_out_names_codes_counts_and_free_text():
    def fields(n):
        return {"name": "Tee", "colour": "Red", "price": n, "EAN": str(n), "Stock": n, "note": f"note {n}"}

    catalogue = Catalogue.of(Item(str(n), fields(n)) for n in range(60))
    assert [column.name for column in catalogue.traits] == ["colour", "price"]
    assert [name for name in ("supplierID", "image 2", "fluid", "Postcode", "skus") if is_code(name)] == [
        "supplierID",
        "image 2",
        "skus",
    ]


def test_a_stock_change_keeps_the_indexes_and_any_other_change_drops_them():
    before = Catalogue.of([Item("a", {"colour": "Red"})])
    traits = before.traits
    assert before.updated({0: Item("a", {"colour": "Red", "available": False})}).traits is traits
    assert before.updated({0: Item("a", {"colour": "Blue"})}).traits is not traits


def test_updates_end_as_a_fresh_catalogue_would_and_leave_earlier_ones_alone():
    rng = random.Random(3)

    def fields():
        return {"colour": rng.choice(["Red", "Blue", None]), "available": rng.random() < 0.7}

    def view(catalogue):
        variants = catalogue.variants
        assert variants.live.sum() == sum(len(variants.of_item(row)) for row in range(len(catalogue)))
        assert not (variants.in_stock & ~variants.live).any()
        return [
            (
                catalogue.available[row],
                catalogue.column("colour")[row],
                [(variants.ids[v], variants.item[v], variants.in_stock[v]) for v in variants.of_item(row)],
            )
            for row in range(len(catalogue))
        ]

    items, catalogue = {}, Catalogue()
    for _ in range(200):
        row = rng.randrange(min(len(items) + 1, 8))
        sizes = rng.sample("SML", rng.randrange(4))
        items[row] = Item(str(row), fields(), tuple(Variant(f"{row}{size}", fields()) for size in sizes))
        earlier, seen = catalogue, view(catalogue)
        catalogue = catalogue.updated({row: items[row]})
        assert view(catalogue) == view(Catalogue.of(items.values()))
        assert view(earlier) == seen
