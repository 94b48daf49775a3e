from itertools import combinations

import numpy as np

from catwalk.listing.filters import matching, parse_filters
from catwalk.shop.catalogue import Catalogue
from catwalk.shop.items import Item, Variant

TESTS = {
    "colour:Red": lambda fields: fields.get("colour") == "Red",
    "brand!=A": lambda fields: fields.get("brand") != "A",
    "size:M": lambda fields: fields.get("size") == "M",
    "price<=20": lambda fields: fields.get("price", np.inf) <= 20,
}
OPTIONS = {"colour": ["Red", "Blue"], "brand": ["A", "B"], "size": ["S", "M"], "price": [10.0, 30.0]}


def test_an_item_passes_if_one_variant_in_stock_meets_every_filter():
    random = np.random.default_rng(0)

    def fields(*names):
        drawn = {name: OPTIONS[name][random.integers(2)] for name in names if random.random() < 0.7}
        return drawn | {"available": bool(random.random() < 0.8)}

    def variants(row):
        return tuple(Variant(f"{row}-{k}", fields("colour", "size", "price")) for k in range(row % 4))

    items = [Item(str(row), fields("colour", "brand", "price"), variants(row)) for row in range(80)]
    catalogue = Catalogue.of(items)
    for texts in (texts for size in range(4) for texts in combinations(TESTS, size)):
        found = matching(catalogue, parse_filters(texts))
        for row, item in enumerate(items):
            offers = [{**item.fields, **variant.fields} for variant in item.variants] or [item.fields]
            passing = [offer["available"] and all(TESTS[text](offer) for text in texts) for offer in offers]
            assert found.items[row] == (item.fields["available"] and any(passing))
            if found.items[row] and item.variants:
                assert found.variants[catalogue.variants.of_item(row)].tolist() == passing
