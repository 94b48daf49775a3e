"""The storefront preview: the API's own lists, for a shopper whose steps are never stored."""

from collections.abc import Callable
from typing import Any

from flask import render_template, request

from catwalk.errors import LackingError
from catwalk.shop.events import Kind
from cypher.console import find_regulars
from service.console.preview import ANYONE, Preview, nameless, stand_in
from service.console.products import Products, busiest_rows
from service.lists.catalog import CatalogAsked, catalog
from service.lists.listing import Answer
from service.lists.outfits import OutfitsAsked, outfits
from service.lists.recommendations import (
    AnchorsAsked,
    RecommendationsAsked,
    bought_together,
    recommendations,
    related,
)
from service.lists.survey import (
    PicksAsked,
    QuestionsAsked,
    SimilarAsked,
    parse_answers,
    picks,
    questions,
    similar,
)
from service.live.shop import LiveShop
from service.live.visit import Visit

STRATEGIES = {
    "auto": "Auto",
    "trend-taste": "Trend and taste",
    "walk": "Walk",
    "trending": "Trending",
}
SIDES = {"left": "auto", "right": "trending"}
LIST_LENGTH, ROW_LENGTH = 12, 6


def front(shop: LiveShop) -> str:
    preview = Preview.asked()
    visit, chosen = preview.visit(shop), SIDES | preview.strategies
    lists = {side: (strategy, personal_list(shop, visit, strategy)) for side, strategy in chosen.items()}
    return _page("front.html", shop, preview, visit, lists=lists, strategies=STRATEGIES)


def personal_list(shop: LiveShop, visit: Visit, strategy: str) -> list[Answer]:
    asked = RecommendationsAsked.model_validate({"user_id": ANYONE, "strategy": strategy, "n": LIST_LENGTH})
    items: list[Answer] = recommendations(stand_in(shop, visit), asked)["items"]
    return items


def product(shop: LiveShop) -> str:
    preview = Preview.asked()
    visit = preview.visit(shop)
    item_id = visit.catalogue.ids[visit.catalogue.row(request.args.get("item_id", ""))]
    seen, about = stand_in(shop, visit), AnchorsAsked(item_id=[item_id], n=ROW_LENGTH)
    return _page(
        "product.html",
        shop,
        preview,
        visit,
        item_id=item_id,
        looks=_or_note(outfits, seen, OutfitsAsked(item_id=item_id, n=2)),
        rows={
            "Related": _or_note(related, seen, about),
            "Bought together": _or_note(bought_together, seen, about),
            "Similar": _or_note(similar, seen, SimilarAsked(item_id=[item_id], n=ROW_LENGTH)),
        },
    )


def catalogue(shop: LiveShop) -> str:
    preview = Preview.asked()
    visit = preview.visit(shop)
    return _page("catalogue.html", shop, preview, visit, root=personal_tree(shop, visit, ROW_LENGTH))


def personal_tree(shop: LiveShop, visit: Visit, n: int) -> Answer:
    root: Answer = catalog(stand_in(shop, nameless(visit)), CatalogAsked(user_id=ANYONE, n=n))["root"]
    return root


def survey(shop: LiveShop) -> str:
    preview = Preview.asked()
    visit = preview.visit(shop)
    seen, answers = stand_in(shop, visit), parse_answers(preview.answers)
    return _page(
        "survey.html",
        shop,
        preview,
        visit,
        asking=_or_note(questions, seen, QuestionsAsked(answer=preview.answers)),
        picks=answers and _or_note(picks, seen, PicksAsked(answers=answers, n=LIST_LENGTH)),
    )


def _or_note(handler: Callable[[LiveShop, Any], Answer], shop: LiveShop, asked: object) -> Answer:
    try:
        return handler(shop, asked)
    except LackingError as lack:
        return {"note": str(lack)}


def _page(template: str, shop: LiveShop, preview: Preview, visit: Visit, **content: object) -> str:
    stored = visit.shopper.id is not None
    earlier = visit.history.where(visit.history.kind <= Kind.ORDER).item[::-1].tolist() if stored else []
    stepped = {item for _, item in preview.steps}
    recent = [item for row in dict.fromkeys(earlier) if (item := visit.catalogue.ids[row]) not in stepped]
    liked, _ = visit.shopper.events.opinions()
    is_fresh = not (preview.fields("left", "right") or visit.degraded)
    return render_template(
        template,
        preview=preview,
        visit=visit,
        recent=recent[:8],
        liked={visit.catalogue.ids[row] for row in liked},
        regulars=find_regulars(shop.graph, busiest_rows(shop, 5), 3) if is_fresh else [],
        products=Products(shop),
        **content,
    )
