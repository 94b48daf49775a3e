"""The lists that the model ranks."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from pydantic import Field

from catwalk.config import ModelConfig, Strategy
from catwalk.errors import LackingError, UnavailableError
from catwalk.listing.eligibility import still_allowed
from catwalk.listing.experiments import Experiment
from catwalk.listing.rules import known_rows
from catwalk.model import ShopModel, unfitted_list
from catwalk.shop.names import Id
from catwalk.shop.query import NO_EVIDENCE, Query, Ranking, Reason
from cypher.experiments import enrol, running_experiment
from service.http.metrics import FALLBACK_ITEMS, LISTED_ITEMS
from service.lists.listing import Answer, ListAnswer, ListAsked, Listing
from service.lists.paging import MAX_PAGED, from_cursor, to_cursor
from service.lists.survey import steered
from service.live.shop import LiveShop
from service.live.visit import Visit

IMPERSONAL = {"trending", "popular", "catalogue"}


class PageAsked(ListAsked):
    user_id: Id | None = None
    """The shopper or visitor. An unknown one is no error."""
    diversity: float | None = Field(None, ge=0, le=1)
    """From 0 to 1: how much to mix subcategories. Unset, the shop's setting holds."""
    cursor: str | None = Field(None, max_length=4 * MAX_PAGED)
    """The `next_cursor` of the page before."""


class RecommendationsAsked(PageAsked):
    user_id: Id
    """The shopper or visitor. An unknown one gets what is trending."""
    strategy: Strategy | None = None
    """Unset, it is `auto`, or the shopper's arm of a running A/B test."""


class AnchorsAsked(PageAsked):
    item_id: list[Id] = Field(min_length=1, max_length=100)
    """The item that is on the page. Repeat it for a whole cart."""


class RerankAsked(ListAsked):
    user_id: Id
    """The shopper or visitor."""
    item_ids: list[Id] = Field(max_length=500)
    """The items to put in order."""
    n: int = Field(500, ge=1, le=500)
    """At most this many items. Unset, all come back."""


class Place(NamedTuple):
    """A shopper's place in the running A/B test."""

    experiment: Experiment
    person: str
    arm: str


class Page(ListAnswer):
    next_cursor: str | None = None


def recommendations(shop: LiveShop, asked: RecommendationsAsked) -> Answer:
    """A shopper's personal list."""
    visit, answer, place = shop.with_visit(asked.user_id, partial(_recommend, shop, asked))
    if place and shop.serving and visit.shopper.experiment != place.experiment.id:
        with suppress(UnavailableError):  # The list matters more, and the next request tries again.
            shop.in_time(enrol, *place)
    return answer


def _recommend(
    shop: LiveShop, asked: RecommendationsAsked, visit: Visit
) -> tuple[Visit, Answer, Place | None]:
    place = None if asked.strategy else _place_of(shop, visit, asked.user_id)
    strategy, tag = _join(visit, place) if place else (asked.strategy or "auto", "")
    listing = Listing(visit, asked, hide_seen=True)
    answer = _page(
        listing,
        asked,
        listing.query(),
        lambda model, query, config: model.recommend(query, strategy, config, visit.rules),
        tag,
        by_survey=strategy == "auto",
    )
    LISTED_ITEMS.inc(len(answer["items"]))
    if fallbacks := [item for item in answer["items"] if item["reason"]["kind"] in IMPERSONAL]:
        FALLBACK_ITEMS.inc(len(fallbacks))
    return visit, answer, place


def trending(shop: LiveShop, asked: PageAsked) -> Answer:
    """What the shop's visitors want now."""
    listing = Listing(visit := shop.visit(asked.user_id), asked, hide_seen=True)
    return _page(
        listing,
        asked,
        listing.query(),
        lambda model, query, config: model.recommend(query, "trending", config, visit.rules),
    )


def related(shop: LiveShop, asked: AnchorsAsked) -> Answer:
    """What shoppers go on to from an item."""
    listing = Listing(visit := shop.visit(asked.user_id), asked, hide_seen=True)
    query = _about(listing, asked)
    return _page(
        listing, asked, query, lambda model, query, config: model.related(query, config, visit.rules)
    )


def bought_together(shop: LiveShop, asked: AnchorsAsked) -> Answer:
    """What is ordered with an item or a cart. Related items may follow, but never best-sellers."""
    listing = Listing(visit := shop.visit(asked.user_id), asked)
    query = _about(listing, asked)
    if visit.served.model is None:
        raise LackingError("The shop has not been fitted yet. Run `catwalk fit`.")
    return _page(
        listing, asked, query, lambda model, query, config: model.bought_together(query, config, visit.rules)
    )


def rerank(shop: LiveShop, asked: RerankAsked) -> Answer:
    """The given items in the order that suits a shopper: every eligible one, and no other."""
    listing = Listing(visit := shop.visit(asked.user_id), asked)
    catalogue, model = visit.catalogue, visit.served.model
    given = np.zeros(len(catalogue), bool)
    given[known_rows(catalogue, asked.item_ids)] = True
    allowed = listing.allowed & given
    query = replace(listing.query(), allowed=allowed, n=min(asked.n, int(allowed.sum())), one_per_group=False)
    if not query.n:
        return listing.answer(items=[])
    ranking = (model.rerank if model else unfitted_list)(query, visit.config, visit.rules)
    return listing.answer(items=listing.items(_crediting_survey(ranking, query, visit)))


def _about(listing: Listing, asked: AnchorsAsked) -> Query:
    query = listing.query(list(dict.fromkeys(map(listing.visit.catalogue.row, asked.item_id))))
    query.allowed = still_allowed(query, query.anchors)
    return query


def _page(
    listing: Listing,
    asked: PageAsked,
    query: Query,
    rank: Callable[[ShopModel, Query, ModelConfig], Ranking],
    tag: str = "",
    by_survey: bool = False,
) -> Answer:
    visit = listing.visit
    config = visit.config
    if asked.diversity is not None:
        config = config.overridden({"listing": {"diversity": asked.diversity}})
    earlier = None if asked.cursor is None else from_cursor(asked.cursor, len(visit.catalogue))
    if earlier is not None:
        query.allowed = still_allowed(query, earlier)
        visit.rules = [later for rule in visit.rules if (later := rule.after(len(earlier)))]
    model = visit.served.model
    ranking = rank(model, query, config) if model else unfitted_list(query, config, visit.rules)
    if by_survey:
        ranking = steered(ranking, query, visit)
    answer = listing.answer(tag, items=listing.items(_crediting_survey(ranking, query, visit)))
    shown = ranking.items if earlier is None else np.concatenate([earlier, ranking.items])
    if len(ranking) == asked.n and len(shown) < MAX_PAGED:
        answer["next_cursor"] = to_cursor(shown)
    return answer


def _crediting_survey(ranking: Ranking, query: Query, visit: Visit) -> Ranking:
    """The model takes survey picks for likes, but the shopper may never have seen them."""
    if picks := visit.shopper.survey_rows:
        unseen = np.setdiff1d(picks, np.append(visit.history.seen(), query.anchors))
        surveyed = np.isin(ranking.evidence, unseen)
        ranking.reasons[surveyed], ranking.evidence[surveyed] = Reason.SURVEY, NO_EVIDENCE
    return ranking


def _place_of(shop: LiveShop, visit: Visit, user_id: str) -> Place | None:
    experiment = shop.stored(running_experiment)
    if experiment is None or visit.degraded:
        return None
    person = visit.shopper.id or user_id
    return Place(experiment, person, experiment.arm_of(person))


def _join(visit: Visit, place: Place) -> tuple[Strategy, str]:
    """Give the visit its arm's settings. Returns the arm's strategy, and the tag of its list's id."""
    experiment, _, name = place
    arm = experiment.a if name == "a" else experiment.b
    if arm.settings:
        visit.config = visit.config.overridden(arm.settings)
    return arm.strategy, f"{experiment.tag}{name}-"
