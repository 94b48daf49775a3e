"""The lists that the model ranks."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field

from catwalk.config import ModelConfig, Strategy
from catwalk.errors import LackingError
from catwalk.listing.eligibility import still_allowed
from catwalk.listing.rules import Rule, known_rows
from catwalk.model import ShopModel, unfitted_list
from catwalk.shop.names import Id
from catwalk.shop.query import NO_EVIDENCE, Query, Ranking, Reason
from service.http.metrics import FALLBACK_ITEMS, LISTED_ITEMS
from service.lists.arms import Place, place_of
from service.lists.listing import Answer, ListAnswer, ListAsked, Listing
from service.lists.paging import MAX_PAGED, from_cursor, to_cursor
from service.lists.survey import steered
from service.live.shop import LiveShop
from service.live.visit import Visit

Rank = Callable[[ShopModel, Query, ModelConfig, Sequence[Rule]], Ranking]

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


class Page(ListAnswer):
    next_cursor: str | None = None


def recommendations(shop: LiveShop, asked: RecommendationsAsked) -> Answer:
    """A shopper's personal list."""

    def answer(visit: Visit) -> tuple[Answer, Place | None]:
        place = None if asked.strategy else place_of(shop, visit, asked.user_id)
        strategy, tag = place.join(visit) if place else (asked.strategy or "auto", "")
        listing = Listing(visit, asked, hide_seen=True)
        page = _page(listing, asked, listing.query(), _by(strategy), tag, by_survey=strategy == "auto")
        LISTED_ITEMS.inc(len(page["items"]))
        if fallbacks := [item for item in page["items"] if item["reason"]["kind"] in IMPERSONAL]:
            FALLBACK_ITEMS.inc(len(fallbacks))
        return page, place

    page, place = shop.with_visit(asked.user_id, answer)
    if place:
        place.record(shop)
    return page


def trending(shop: LiveShop, asked: PageAsked) -> Answer:
    """What the shop's visitors want now."""

    def answer(visit: Visit) -> Answer:
        listing = Listing(visit, asked, hide_seen=True)
        return _page(listing, asked, listing.query(), _by("trending"))

    return shop.with_visit(asked.user_id, answer)


def related(shop: LiveShop, asked: AnchorsAsked) -> Answer:
    """What shoppers go on to from an item."""

    def answer(visit: Visit) -> Answer:
        listing = Listing(visit, asked, hide_seen=True)
        return _page(listing, asked, _about(listing, asked), ShopModel.related)

    return shop.with_visit(asked.user_id, answer)


def bought_together(shop: LiveShop, asked: AnchorsAsked) -> Answer:
    """What is ordered with an item or a cart. Related items may follow, but never best-sellers."""

    def answer(visit: Visit) -> Answer:
        listing = Listing(visit, asked)
        query = _about(listing, asked)
        if visit.served.model is None:
            raise LackingError("The shop has not been fitted yet. Run `catwalk fit`.")
        return _page(listing, asked, query, ShopModel.bought_together)

    return shop.with_visit(asked.user_id, answer)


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


def _by(strategy: Strategy) -> Rank:
    return lambda model, query, config, rules: model.recommend(query, strategy, config, rules)


def _about(listing: Listing, asked: AnchorsAsked) -> Query:
    query = listing.query(list(dict.fromkeys(map(listing.visit.catalogue.row, asked.item_id))))
    query.allowed = still_allowed(query, query.anchors)
    return query


def _page(
    listing: Listing,
    asked: PageAsked,
    query: Query,
    rank: Rank,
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
    ranking = rank(model, query, config, visit.rules) if model else unfitted_list(query, config, visit.rules)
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
