"""The catalogue arranged for finding the nearest pieces on a shelf."""

from dataclasses import dataclass

from catwalk.arrays import Ints
from catwalk.outfits.pieces import OwnWords, Pieces, pieces_of
from catwalk.outfits.shelving import Shelving, shelving_of
from catwalk.shop.catalogue import Catalogue
from catwalk.survey.attributes import Attribute
from catwalk.survey.profiles import Profiles
from catwalk.survey.space import attributes_of

DEPARTMENT, SHELF, GENDER, CHILD, OCCASION, HUE, FIRST_ATTRIBUTE = range(7)
"""The places of the profiles' attributes. The catalogue's own come last."""


@dataclass(frozen=True, eq=False)
class Wardrobe:
    pieces: Pieces
    shelving: Shelving
    attributes: dict[str, Attribute]
    profiles: Profiles
    departments: dict[int, slice]
    """Each one's profiles."""
    shelves: Ints
    """Each one's first profile and the one after its last."""


def wardrobe_of(catalogue: Catalogue, own: OwnWords) -> Wardrobe:
    """Call it as `catalogue.derived(wardrobe_of, own_words(config))`, on a catalogue that has items."""
    pieces, shelving = catalogue.derived(pieces_of, own), catalogue.derived(shelving_of, own)
    attributes = catalogue.derived(attributes_of)
    sources = [pieces, shelving, *attributes.values()]
    return catalogue.reused(Wardrobe, sources, lambda: _arranged(pieces, shelving, attributes))


def _arranged(pieces: Pieces, shelving: Shelving, attributes: dict[str, Attribute]) -> Wardrobe:
    worn = [pieces.department, shelving.shelf_of, pieces.gender, pieces.child, pieces.occasion, pieces.hue]
    profiles = Profiles.of([*worn, *(attribute.column.codes for attribute in attributes.values())])
    departments = {
        int(profiles.codes[DEPARTMENT, start]): slice(start, stop)
        for start, stop in profiles.spans(DEPARTMENT)
    }
    return Wardrobe(pieces, shelving, attributes, profiles, departments, profiles.spans(SHELF))
