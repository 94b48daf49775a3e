from collections import Counter

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catwalk.errors import InputError
from catwalk.shop.catalogue import Catalogue
from catwalk.shop.events import DAY, Kind
from loaders.simulated.assortment import SIZES, WORN_WITH
from loaders.simulated.shop import FIRST_DAY, SimulatedShop


@pytest.fixture(scope="module")
def shop():
    return SimulatedShop(100_000, days=30)


@pytest.fixture(scope="module")
def log(shop):
    return shop.log()


@pytest.fixture(scope="module")
def catalogue(shop):
    return Catalogue.of(shop.items())


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(1, 5000), st.integers(1, 300), st.integers(0, 2**32), st.integers(1, 4))
def test_any_size_is_exact_in_time_order_and_labelled(events, items, seed, days):
    shop = SimulatedShop(events, items, seed, days)
    table, ids = pa.concat_tables(shop.events()), {item.id for item in shop.items()}
    assert (len(table), len(ids)) == (events, items)
    assert (np.diff(table["at"].to_numpy()) >= 0).all()
    assert set(table["item_id"].to_pylist()) <= ids
    assert all(id_.startswith("sim-") for id_ in (*ids, *table["user_id"].to_pylist()))


def test_the_seed_decides_everything():
    first, again, other = (SimulatedShop(500, seed=seed, days=2) for seed in (1, 1, 2))
    assert first.day(1) == again.day(1) != other.day(1)
    assert list(first.items()) == list(again.items()) != list(other.items())


def test_the_log_and_the_tables_hold_the_same_events():
    shop = SimulatedShop(500, days=2)
    log, ids = shop.log(), [item.id for item in shop.items()]
    rows = pa.concat_tables(shop.events()).to_pylist()
    assert Counter((row["user_id"], row["item_id"], row["kind"], row["at"]) for row in rows) == Counter(
        (f"sim-shopper-{user + 1}", ids[item], kind, at * 1000)
        for user, item, kind, at in zip(log.user, log.item, log.kind, log.at, strict=True)
    )


def test_a_further_day_follows_the_last(shop, log):
    further = shop.day(30)["at"].to_numpy() // 1000
    assert set(further // DAY) == {log.newest // DAY + 1}
    assert len(further) == pytest.approx(len(log) / 30, rel=0.2)


def test_it_has_the_proportions_of_the_full_size_shop(log):
    shares, activity = np.bincount(log.kind) / len(log), np.bincount(log.user)
    assert shares[: Kind.RETURN] == pytest.approx([0.93, 0.05, 0.02], abs=0.006)
    assert shares[Kind.LIKE] > shares[Kind.DISLIKE] > 0
    assert np.count_nonzero(activity) == 100_000 * 184 // 2670
    assert activity.max() > 25 * np.median(activity)


def test_nothing_is_touched_before_it_arrives(shop, log):
    arrival = shop.products.arrival[log.item]
    assert (log.at // DAY - FIRST_DAY >= arrival).all()
    assert (arrival > 0).mean() > 0.05


def test_fads_come_and_go(shop, log):
    from_peak = np.abs(log.at // DAY - FIRST_DAY - shop.products.fad_day[log.item])
    assert np.sum(from_peak < 3) > 2 * np.sum((from_peak >= 8) & (from_peak < 11))


def test_shoppers_follow_their_tastes(shop, log):
    def agreement(trait, users):
        return np.mean(getattr(shop.products, trait)[log.item] == getattr(shop.shoppers, trait)[users])

    strangers = np.random.default_rng(0).permutation(log.user)
    for trait in ("gender", "look", "colour", "garment"):
        assert agreement(trait, log.user) > 1.4 * agreement(trait, strangers)


def test_orders_come_from_carts_and_hold_things_worn_together(log, catalogue):
    orders, carts = log.where(log.kind == Kind.ORDER), log.where(log.kind == Kind.CART)
    assert set(zip(orders.user, orders.item, strict=True)) <= set(zip(carts.user, carts.item, strict=True))
    category = [catalogue.column("category")[row] for row in orders.item]
    pairs = [(category[i], category[i + 1]) for i in np.flatnonzero(np.diff(orders.at) == 0)]
    assert np.mean([a in WORN_WITH[b] or b in WORN_WITH[a] for a, b in pairs]) > 0.6


def test_the_catalogue_looks_like_a_shop(shop, catalogue):
    items = [item.fields for item in shop.items()]
    assert {item["category"] for item in items} == set(SIZES)
    assert not any(item["gender"] == "Men" and item["category"] == "Dresses" for item in items)
    assert all(item["colour"] in item["name"] and item["material"] in item["name"] for item in items)
    assert len({(item["group_id"], item["colour"]) for item in items}) == len(items)
    assert len({item["group_id"] for item in items}) < 0.6 * len(items)
    sales = [item for item in items if "regular_price" in item]
    assert sales and all(0 < item["price"] < item["regular_price"] for item in sales)
    assert 0.9 < catalogue.available.mean() < 1
    assert 0.8 < catalogue.variants.in_stock.mean() < 0.95


@pytest.mark.parametrize("size", [{"events": 0}, {"events": 27_000_001}, {"events": 10, "items": 440_001}])
def test_a_size_past_the_limits_is_refused(size):
    with pytest.raises(InputError, match="1 to"):
        SimulatedShop(**size)
