"""The catalogue arranged for outfits. A shelf holds one kind of thing in one colour."""

from dataclasses import dataclass, field

import numpy as np

from catwalk.arrays import Ints, Mask
from catwalk.outfits.config import OutfitsConfig
from catwalk.outfits.pieces import OwnWords, Pieces, own_words, pieces_of
from catwalk.outfits.starters import Choice
from catwalk.outfits.styles import Slot, Style
from catwalk.shop.catalogue import Catalogue
from catwalk.shop.columns import Column
from catwalk.shop.items import CATEGORY, COLOUR, SUBCATEGORY, fold
from catwalk.survey.attributes import Attribute
from catwalk.survey.profiles import Profiles
from catwalk.survey.space import attributes_of

DEPARTMENT, SHELF, GENDER, CHILD, OCCASION, HUE, FIRST_ATTRIBUTE = range(7)
"""The places of the profiles' attributes. The catalogue's own come last."""


@dataclass(frozen=True, eq=False)
class Wardrobe:
    pieces: Pieces
    attributes: dict[str, Attribute]
    profiles: Profiles
    departments: dict[int, slice]
    """Each one's profiles."""
    shelves: Ints
    """Each one's first profile and the one after its last."""
    shelf_of: Ints
    """By row."""
    garments: Ints
    """By shelf, as the columns of `labels` are."""
    labels: dict[str, Column]
    _named: dict[tuple[str, str], Mask] = field(default_factory=dict)

    def shelves_with(self, garments: Choice) -> Mask:
        return np.isin(self.garments, list(garments), kind="table")

    def shelves_for(self, slot: Slot) -> Mask:
        shelves: Mask = np.logical_and.reduce([self._naming(name, word) for name, word in slot if word])
        return shelves

    def lacks(self, style: Style) -> list[str]:
        lacking = []
        for slot in style.slots:
            named = {f"{name} {word!r}": self._naming(name, word).any() for name, word in slot if word}
            if not all(named.values()):
                lacking += [text for text, present in named.items() if not present]
            elif not self.shelves_for(slot).any():
                lacking.append(" with ".join(named))
        return list(dict.fromkeys(lacking))

    def _naming(self, name: str, word: str) -> Mask:
        """A category or subcategory may be at any level of the shop's filing, its own level first."""
        if (name, word) not in self._named:
            others = [] if name == COLOUR else [key for key in self.labels if key != COLOUR]
            found = (self.labels[key].holds([word]) for key in (name, *others))
            self._named[name, word] = next(filter(np.any, found), np.zeros(len(self.shelves), bool))
        return self._named[name, word]


def wardrobe_of(catalogue: Catalogue, own: OwnWords) -> Wardrobe:
    """Call it as `catalogue.derived(wardrobe_of, own_words(config))`, on a catalogue that has items."""
    pieces, attributes = catalogue.derived(pieces_of, own), catalogue.derived(attributes_of)
    sources = [pieces, *attributes.values()]
    return catalogue.reused(Wardrobe, sources, lambda: _arranged(catalogue, pieces, attributes))


def _arranged(catalogue: Catalogue, pieces: Pieces, attributes: dict[str, Attribute]) -> Wardrobe:
    labels = {name: catalogue.column(name) for name in (CATEGORY, SUBCATEGORY, COLOUR)}
    labels |= {fold(column.name): column for column in pieces.kinds}
    shelving = Profiles.of([pieces.department, pieces.garment, *(column.codes for column in labels.values())])
    described = [
        pieces.department,
        shelving.of_item,
        pieces.gender,
        pieces.child,
        pieces.occasion,
        pieces.hue,
    ]
    profiles = Profiles.of([*described, *(attribute.column.codes for attribute in attributes.values())])
    samples = shelving.members[shelving.starts[:-1]]
    return Wardrobe(
        pieces,
        attributes,
        profiles,
        {
            int(profiles.codes[DEPARTMENT, start]): slice(start, stop)
            for start, stop in profiles.spans(DEPARTMENT)
        },
        profiles.spans(SHELF),
        shelving.of_item,
        pieces.garment[samples],
        {
            key: Column(column.name, column.codes[samples], column.vocabulary)
            for key, column in labels.items()
        },
    )


def missing_values(catalogue: Catalogue, style: Style, config: OutfitsConfig) -> list[str]:
    """What a style names that no item has. It makes no outfit until some item does."""
    if not len(catalogue):
        return [f"{CATEGORY} {slot.category!r}" for slot in style.slots]
    return catalogue.derived(wardrobe_of, own_words(config)).lacks(style)
