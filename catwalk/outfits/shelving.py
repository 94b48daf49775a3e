"""The catalogue as styles see it. A shelf holds one kind of thing in one colour, at any price."""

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
from catwalk.survey.profiles import Profiles


@dataclass(frozen=True, eq=False)
class Shelving:
    shelf_of: Ints
    """By row. Shelves are numbered department by department."""
    garments: Ints
    """By shelf, as the columns of `labels` are."""
    labels: dict[str, Column]
    _named: dict[tuple[str, str], Mask] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.garments)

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
            self._named[name, word] = next(filter(np.any, found), np.zeros(len(self), bool))
        return self._named[name, word]


def shelving_of(catalogue: Catalogue, own: OwnWords) -> Shelving:
    """Call it as `catalogue.derived(shelving_of, own_words(config))`, on a catalogue that has items."""
    pieces = catalogue.derived(pieces_of, own)  # They are new whenever a label is.
    return catalogue.reused(Shelving, [pieces], lambda: _shelved(catalogue, pieces))


def _shelved(catalogue: Catalogue, pieces: Pieces) -> Shelving:
    labels = {name: catalogue.column(name) for name in (CATEGORY, SUBCATEGORY, COLOUR)}
    labels |= {fold(column.name): column for column in pieces.kinds}
    shelves = Profiles.of([pieces.department, pieces.garment, *(column.codes for column in labels.values())])
    samples = shelves.members[shelves.starts[:-1]]
    by_shelf = {key: Column(c.name, c.codes[samples], c.vocabulary) for key, c in labels.items()}
    return Shelving(shelves.of_item, pieces.garment[samples], by_shelf)


def missing_values(catalogue: Catalogue, style: Style, config: OutfitsConfig) -> list[str]:
    """What a style names that no item has. It makes no outfit until some item does."""
    if not len(catalogue):
        return [f"{CATEGORY} {slot.category!r}" for slot in style.slots]
    return catalogue.derived(shelving_of, own_words(config)).lacks(style)
