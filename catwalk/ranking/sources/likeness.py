"""Items that resemble the shopper's, by attributes and title. It needs no events, so it knows new items."""

from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_array, vstack

from catwalk.arrays import Floats, Ints, compiled
from catwalk.ranking.past import Past
from catwalk.ranking.shopper import LAST, LASTING, RECENT
from catwalk.ranking.slots import FREE, slot_of, slots_for
from catwalk.ranking.sources.base import NO_REASON, Request
from catwalk.ranking.words import TITLE, Words
from catwalk.shop.catalogue import Catalogue
from catwalk.shop.query import NO_EVIDENCE, Reason

ITEMS_READ = 64
WORDS_FOLLOWED = 24
HOLDERS = 32
NEW_HOLDERS = 8
NEWCOMERS = 2000
"""Of the items added since the fit, this many of the newest are described. The others wait for a fit."""
RESEMBLANCE = 0.15
"""A weaker match, such as one common word, is no reason to call two items similar."""

_VIEWS = (LAST, RECENT, LASTING)
_PEAK = len(_VIEWS)

Liking = tuple[Ints, Floats, Ints]
"""A table of the shopper's words; each one's weight by view, then in its heaviest item; and that item."""


@dataclass(frozen=True)
class Likeness:
    name: ClassVar[str] = "likeness"
    share: ClassVar[float] = 0.13
    signals: ClassVar[dict[str, float]] = {
        "traits of last": 0.5,
        "traits of recent": 0.5,
        "traits of all": 0.2,
        "title of last": 0.5,
        "title of recent": 0.5,
        "title of all": 0.2,
        "traits of one": 0.0,
        "title of one": 0.2,
    }

    words: Words
    holders: Ints
    """For each word, the busiest items that have it, padded with FREE."""
    _current: dict[str, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    @classmethod
    def fit(cls, past: Past, words: Words) -> Self:
        return cls(words, _holders(words.of_items, past.busiest, HOLDERS))

    def propose(self, request: Request) -> tuple[Ints, Floats, tuple[Words, Liking]]:
        current, shopper = self._knowing(request.query.catalogue), request.shopper
        bags = current.words.of_items
        liking = _liking(bags.indptr, bags.indices, bags.data, shopper.items, shopper.weights)
        return *_reach(*liking[:2], current.holders, self.words.rarity, request.heat), (current.words, liking)

    def describe(
        self, request: Request, notes: tuple[Words, Liking], candidates: Ints, signals: Floats, why: Ints
    ) -> None:
        words, liking = notes
        bags = words.of_items
        _describe(bags.indptr, bags.indices, bags.data, words.keys, *liking, candidates, signals, why)

    def _knowing(self, catalogue: Catalogue) -> "Likeness":
        """This source with the items added since the fit."""
        bags = self.words.of_items
        if len(catalogue) <= bags.shape[0]:
            return self
        # Kept here, since the catalogue would keep every model that it has met alive.
        first = max(bags.shape[0], len(catalogue) - NEWCOMERS)
        edition, held = catalogue.derived(_edition, first), self._current.get("held")
        if held is None or held[0] is not edition:
            waiting = csr_array((first - bags.shape[0], bags.shape[1]), dtype=np.float32)
            bags = vstack([bags, waiting, self.words.of_rows_from(catalogue, first)], format="csr")
            new = _holders(bags, np.arange(len(catalogue) - 1, first - 1, -1), NEW_HOLDERS)
            grown = Likeness(replace(self.words, of_items=bags), np.hstack([new, self.holders]))
            held = self._current["held"] = edition, grown
        current: Likeness = held[1]
        return current


def _edition(catalogue: Catalogue, first: int) -> object:
    """The same object until a row from `first` on is edited."""
    newest = ((column.vocabulary, column.codes[first:].tobytes()) for column in catalogue.columns.values())
    return catalogue.reused(_edition, [first, *newest], object)


def _holders(bags: csr_array, preferred: Ints, width: int) -> Ints:
    by_word = bags[preferred].tocsc()
    holders = np.full((bags.shape[1], width), FREE, np.int32)
    held = np.arange(width) < np.diff(by_word.indptr)[:, None]
    holders[held] = preferred[by_word.indices[(by_word.indptr[:-1, None] + np.arange(width))[held]]]
    return holders


@compiled
def _liking(starts: Ints, word: Ints, value: Floats, items: Ints, weights: Floats) -> Liking:
    known, size = len(starts) - 1, 0
    for item in items[:ITEMS_READ]:
        size += starts[item + 1] - starts[item] if item < known else 0
    table = slots_for(size + 64)
    liking, owner = np.zeros((len(table), _PEAK + 1), np.float32), np.empty(len(table), np.int32)
    for place in range(min(len(items), ITEMS_READ)):
        if items[place] < known:
            pull = weights[place, RECENT] + weights[place, LASTING]
            for entry in range(starts[items[place]], starts[items[place] + 1]):
                slot = slot_of(table, word[entry])
                table[slot] = word[entry]
                for v in range(len(_VIEWS)):
                    liking[slot, v] += weights[place, _VIEWS[v]] * value[entry]
                if pull * value[entry] >= liking[slot, _PEAK]:
                    liking[slot, _PEAK], owner[slot] = pull * value[entry], items[place]
    return table, liking, owner


@compiled
def _reach(table: Ints, liking: Floats, holders: Ints, rarity: Floats, heat: Floats) -> tuple[Ints, Floats]:
    """Follow the words that weigh most to the items that hold them."""
    followed, pulls = np.full(WORDS_FOLLOWED + 1, FREE, np.int32), np.zeros(WORDS_FOLLOWED + 1, np.float32)
    for slot in range(len(table)):
        if table[slot] != FREE:
            pull, place = (liking[slot, 1] + liking[slot, 2]) * rarity[table[slot]], WORDS_FOLLOWED
            while place and pulls[place - 1] < pull:
                followed[place], pulls[place] = followed[place - 1], pulls[place - 1]
                place -= 1
            followed[place], pulls[place] = table[slot], pull
    reached = slots_for(min(WORDS_FOLLOWED * holders.shape[1], len(heat)))
    scores = np.zeros(len(reached), np.float32)
    for place in range(WORDS_FOLLOWED):
        for k in range(holders.shape[1] if pulls[place] else 0):
            item = holders[followed[place], k]
            if 0 <= item < len(heat):
                slot = slot_of(reached, item)
                if reached[slot] == FREE:
                    reached[slot], scores[slot] = item, 0.2 * heat[item]
                scores[slot] += pulls[place] / pulls[0]
    return reached, scores


@compiled
def _describe(
    starts: Ints,
    word: Ints,
    value: Floats,
    keys: Ints,
    table: Ints,
    liking: Floats,
    owner: Ints,
    candidates: Ints,
    signals: Floats,
    why: Ints,
) -> None:
    for c in range(len(candidates)):
        for s in range(len(signals)):
            signals[s, c] = 0
        why[0, c], why[1, c], strongest = NO_REASON, NO_EVIDENCE, 0.0
        if candidates[c] >= len(starts) - 1:
            continue
        for entry in range(starts[candidates[c]], starts[candidates[c] + 1]):
            slot = slot_of(table, word[entry])
            if table[slot] != FREE:
                sort, match = keys[word[entry]] & TITLE, liking[slot, _PEAK] * value[entry]
                for v in range(len(_VIEWS)):
                    signals[sort * len(_VIEWS) + v, c] += liking[slot, v] * value[entry]
                signals[2 * len(_VIEWS) + sort, c] += match
                if match > strongest:
                    why[0, c], why[1, c], strongest = Reason.SIMILAR_ITEM.value, owner[slot], match
        if signals[-1, c] + signals[-2, c] < RESEMBLANCE:
            why[0, c], why[1, c] = NO_REASON, NO_EVIDENCE
        for s in range(len(signals)):
            signals[s, c] = np.sqrt(signals[s, c])
