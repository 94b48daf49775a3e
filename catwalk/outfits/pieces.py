"""What each item is as a piece of an outfit, from whichever columns the shop has."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from catwalk.arrays import Ints
from catwalk.outfits import wording
from catwalk.outfits.config import OutfitsConfig
from catwalk.outfits.garments import BROAD, GARMENTS, ROLES, Role
from catwalk.outfits.wording import CHILD, GARMENT, HUE, MIXED, OCCASION, SEVERAL_GENDERS, UNWORN, read_column
from catwalk.shop.catalogue import Catalogue
from catwalk.shop.columns import MISSING, Column
from catwalk.shop.items import CATEGORY, COLOUR, GENDER, NAME
from catwalk.trend.sections import EVERYONE, sections_of

KIND_COLUMN = re.compile(r".*category.*|(article|product|item|garment)?[ _-]?type")
OCCASION_COLUMNS = ("occasion", "usage", "look", "activity")
AGE_COLUMNS = ("age_group", "age group", "agegroup")
TELLING = (NAME, GENDER, COLOUR, *OCCASION_COLUMNS, *AGE_COLUMNS)
"""With the kind columns, all that pieces are read from."""

ROLE_OF = np.array(ROLES)
_IS_BROAD = np.array([garment in BROAD for garment in GARMENTS])

OwnWords = tuple[tuple[str, str], ...]
"""The setting `garments`, in a form that can be a cache key."""


@dataclass(frozen=True, eq=False)
class Pieces:
    """Each array is by row."""

    kinds: list[Column]
    """The columns that say what kind of thing it is, the finest first."""
    garment: Ints
    department: Ints
    """The method's "category": the garment's role or, where the words are unknown, the shop's category."""
    gender: Ints
    child: Ints
    occasion: Ints
    hue: Ints

    @cached_property
    def genders(self) -> list[int]:
        """Those that some piece has, in order."""
        present: list[int] = np.flatnonzero(np.bincount(self.gender)).tolist()
        return present


def own_words(config: OutfitsConfig) -> OwnWords:
    return tuple(config.garments.items())


def pieces_of(catalogue: Catalogue, own: OwnWords) -> Pieces:
    """Call it as `catalogue.derived(pieces_of, own_words(config))`."""
    read = (
        column for key, column in catalogue.columns.items() if key in TELLING or KIND_COLUMN.fullmatch(key)
    )
    return catalogue.reused(Pieces, [own, *read], lambda: _pieces(catalogue, own))


def _pieces(catalogue: Catalogue, own: OwnWords) -> Pieces:
    def said(*names: str) -> list[Ints]:
        return [read_column(catalogue.columns[name]) for name in names if name in catalogue.columns]

    kinds = [column for key, column in catalogue.columns.items() if KIND_COLUMN.fullmatch(key)]
    kinds.sort(key=lambda column: -np.count_nonzero(np.bincount(column.codes)))
    filed, name = [_with_own_words(column, own) for column in kinds], read_column(catalogue.column(NAME))
    garment = _garments(filed, name)
    role = ROLE_OF[garment]
    stated = [read_column(catalogue.column(key)) for key in (GENDER, *AGE_COLUMNS)]
    aged = np.any([catalogue.column(key).codes != MISSING for key in AGE_COLUMNS], axis=0)
    return Pieces(
        kinds,
        garment,
        department=np.where(role == Role.UNKNOWN, len(Role) + catalogue.column(CATEGORY).codes, role),
        gender=_genders(catalogue, _first([stated[0], *filed, name], wording.GENDER)),
        child=np.where(aged, _first(stated, CHILD), _first([*stated, *filed, name], CHILD)),
        occasion=_first([*said(*OCCASION_COLUMNS), *filed, name], OCCASION),
        hue=_first([*said(COLOUR), name], HUE),
    )


def _with_own_words(column: Column, own: OwnWords) -> Ints:
    readings = read_column(column)
    for word, garment in own:
        rows = column.holds([word])
        readings[GARMENT, rows], readings[MIXED, rows] = GARMENTS.index(garment), False
    return readings


def _first(readings: Sequence[Ints], aspect: int) -> Ints:
    """What the first text that says anything says."""
    first: Ints = readings[0][aspect]
    for reading in readings[1:]:
        first = np.where(first, first, reading[aspect])
    return first


def _garments(filed: Sequence[Ints], name: Ints) -> Ints:
    """The finest category decides. Where it is broad or silent, the others and then the name narrow it."""
    garment: Ints = np.zeros_like(name[GARMENT])
    loose = any_role = np.ones(len(garment), bool)
    for reading in (*filed, name):
        said, mixed, role = reading[GARMENT], reading[MIXED] != 0, ROLE_OF[garment]
        same_role, broad = ROLE_OF[said] == role, _IS_BROAD[said] | mixed
        akin = same_role | (said == UNWORN) | ((role == Role.TOP) & (ROLE_OF[said] == Role.LAYER))
        taken = (said != 0) & loose & (any_role | akin) & (~_IS_BROAD[said] | (garment == 0))
        any_role = any_role & ((said == 0) | mixed | ~(taken | same_role))
        garment, loose = np.where(taken, said, garment), np.where(taken, broad, loose)
    for reading in filed:
        garment[(reading[GARMENT] == UNWORN) & (reading[MIXED] == 0)] = UNWORN
    return garment


def _genders(catalogue: Catalogue, named: Ints) -> Ints:
    """A gender in words that are not known is still one of its own."""
    sections, column = catalogue.derived(sections_of), catalogue.column(GENDER)
    stated, reading = sections.gender[sections.of_item], read_column(column)
    foreign = (column.codes != MISSING) & (reading[wording.GENDER] == 0) & (reading[CHILD] == 0)
    known = np.where(named == SEVERAL_GENDERS, EVERYONE, named)
    return np.where(foreign & (stated != EVERYONE), len(wording.GENDERS) + stated, known)
