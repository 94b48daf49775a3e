"""The styles that this catalogue can fill, as arrays, so that a request ranks them all at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, combinations
from typing import NamedTuple, get_args

import numpy as np
from scipy.sparse import csc_array, csr_array

from catwalk.arrays import Floats, Ints, Mask
from catwalk.outfits.garments import Role
from catwalk.outfits.pieces import ROLE_OF
from catwalk.outfits.shelving import Shelving
from catwalk.outfits.starters import STARTERS, Choice, completing, role_of
from catwalk.outfits.styles import FEWEST_SLOTS, MOST_SLOTS, Source, Stylebook

NO_SLOT = -1


class Pattern(NamedTuple):
    style: str
    source: Source
    slots: tuple[int, ...]
    support: float

    @property
    def tier(self) -> int:
        return get_args(Source).index(self.source)


@dataclass(frozen=True, eq=False)
class Patterns:
    each: list[Pattern]
    slots: Ints
    """A row for each pattern, padded with NO_SLOT."""
    tiers: Ints
    supports: Floats
    shelves: csr_array
    """Slots by shelves. Patterns share the slots that are alike."""
    by_shelf: csc_array

    def shelves_of(self, slot: int) -> Ints:
        shelves: Ints = self.shelves.indices[self.shelves.indptr[slot] : self.shelves.indptr[slot + 1]]
        return shelves

    def holding(self, shelf: int) -> Mask:
        """The slots that an item of this shelf can fill. The last place stands for NO_SLOT."""
        holding = np.zeros(self.shelves.shape[0] + 1, bool)
        holding[self.by_shelf.indices[self.by_shelf.indptr[shelf] : self.by_shelf.indptr[shelf + 1]]] = True
        return holding

    def least(self, by_shelf: Floats) -> Floats:
        """Each slot's least value over its shelves, and 0 for NO_SLOT."""
        return np.append(np.minimum.reduceat(by_shelf[self.shelves.indices], self.shelves.indptr[:-1]), 0)


@lru_cache(maxsize=2)
def patterns_of(shelving: Shelving, book: Stylebook, with_starters: bool) -> Patterns:
    numbers: dict[bytes, int] = {}
    each, shelves = [], [np.zeros(0, np.int64)]

    def number(slot: Mask) -> int:
        found = np.flatnonzero(slot)
        if numbers.setdefault(found.tobytes(), len(numbers)) == len(shelves) - 1:
            shelves.append(found)
        return numbers[found.tobytes()]

    for style, source, slots, support in chain(
        _own(shelving, book), _starters(shelving) if with_starters else ()
    ):
        if FEWEST_SLOTS <= len(slots) <= MOST_SLOTS and all(slot.any() for slot in slots):
            each.append(Pattern(style, source, tuple(map(number, slots)), support))
    padded = [(*pattern.slots, *[NO_SLOT] * MOST_SLOTS)[:MOST_SLOTS] for pattern in each]
    indices, starts = np.concatenate(shelves), np.cumsum(list(map(len, shelves)))
    matrix = csr_array((np.ones(len(indices), bool), indices, starts), (len(numbers), len(shelving)))
    return Patterns(
        each,
        np.array(padded, np.int64).reshape(-1, MOST_SLOTS),
        np.array([pattern.tier for pattern in each]),
        np.array([pattern.support for pattern in each]),
        matrix,
        matrix.tocsc(),
    )


Written = tuple[str, Source, list[Mask], float]


def _own(shelving: Shelving, book: Stylebook) -> Iterator[Written]:
    sizes = np.bincount(shelving.shelf_of)
    for style in book.styles:
        slots = [shelving.shelves_for(slot) for slot in style.slots]
        if style.source == "learnt":
            slots = _made_whole(shelving, slots, sizes)
        yield style.id, style.source, slots, style.support or 0


def _made_whole(shelving: Shelving, slots: list[Mask], sizes: Ints) -> list[Mask]:
    """Shoppers seldom order a whole outfit, so a learnt style gets the slots that it lacks.

    Each of its own keeps to one role, although a shop may file jackets among its tops.
    """
    usual = [int(np.bincount(shelving.garments, sizes * slot).argmax()) for slot in slots]
    roles = ROLE_OF[shelving.garments]
    own = [slot & (roles == ROLE_OF[garment]) for slot, garment in zip(slots, usual, strict=True)]
    return own + _sold(shelving, completing(set(usual)))


def _starters(shelving: Shelving) -> Iterator[Written]:
    for starter in STARTERS:
        needs, extras = _sold(shelving, starter.needs), _sold(shelving, starter.extras)
        for size in range(len(extras) + 1):
            for added in combinations(extras, size):
                yield starter.name, "model-written", [*needs, *added], 0


def _sold(shelving: Shelving, slots: Sequence[Choice]) -> list[Mask]:
    """A shop that sells no shoes still gets tops with bottoms."""
    shod = (ROLE_OF[shelving.garments] == Role.FOOTWEAR).any()
    return [shelving.shelves_with(slot) for slot in slots if shod or role_of(slot) != Role.FOOTWEAR]
