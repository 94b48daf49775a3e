"""What a request reads: its shopper's events, and whether anything else has changed."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from catwalk.arrays import Ints, compiled
from catwalk.kernels import sorted_places
from catwalk.shop.events import HISTORY_CAP, EventLog, History
from cypher.burst import Burst
from cypher.graph import Graph
from cypher.identity import STORED_KINDS

SHARED_READ_CAP = 1_000
"""A shopper with more events is read alone, so that nobody else waits for a crawler."""

EVENT_PARTS = 5


class Counters(NamedTuple):
    revision: int
    """Of the catalogue."""
    model: int | None
    edits: int | None
    """Of rules, styles, experiments and stored settings."""


@dataclass(slots=True)
class Shopper:
    id: str | None = None
    """After any merge; None for someone unknown."""
    changed: int | None = None
    experiment: str | None = None
    survey_rows: list[int] | None = None
    """The items nearest to their survey answers."""
    surveyed: int | None = None
    survey: str | None = None
    """Their answers, as JSON."""
    events: list[int] | None = field(default_factory=list)
    """For `as_history`; None if they are too many for a shared read."""


class Changes(NamedTuple):
    clock: int
    deletions: int | None
    """It changes when a shopper's node is deleted, which leaves no stamp."""
    shoppers: list[tuple[str, int, int]]
    """Id, change stamp, and the time of the newest event."""


def read_shoppers(graph: Graph | Burst, ids: Sequence[str]) -> tuple[Counters, dict[str, Shopper]]:
    rows = graph.run("visits/shoppers", ids=ids, most=SHARED_READ_CAP, kinds=STORED_KINDS)
    revision, model, edits, shoppers = rows[0]
    return Counters(revision, model, edits), {asked: Shopper(*rest) for asked, *rest in shoppers}


def read_busy_shopper(graph: Graph, user_id: str) -> list[int]:
    events: list[int] = graph.run("visits/busy_shopper", id=user_id, most=HISTORY_CAP, kinds=STORED_KINDS)[0][
        0
    ]
    return events


def read_days(graph: Graph, after: int) -> Ints:
    return np.array(graph.run("visits/days", after=after)[0]["days"], np.int64)


def read_changes(graph: Graph, since: int, active: int) -> Changes:
    """Who changed after the stamp `since`, of those with an event at or after the time `active`."""
    return Changes(*graph.run("visits/changed", since=since, active=active)[0])


def find_gone(graph: Graph, ids: Sequence[str]) -> list[str]:
    gone: list[str] = graph.run("visits/gone", ids=ids)[0]["gone"]
    return gone


def read_recent(graph: Graph, ids: Sequence[str], start: int) -> tuple[list[str], EventLog]:
    """The shoppers who still exist, and a log of their events from `start` on that numbers them so."""
    found, counts, events = [], [], array("q")
    for user_id, parts in graph.stream("visits/recent", ids=ids, start=start, kinds=STORED_KINDS):
        found.append(user_id)
        counts.append(len(parts) // EVENT_PARTS)
        events.extend(parts)
    user = np.repeat(np.arange(len(found), dtype=np.int32), counts)
    at, place, key, kind, item = np.array(events, np.int64).reshape(-1, EVENT_PARTS).T
    log = EventLog(user, item.astype(np.int32), kind.astype(np.int8), at)
    return found, log.where(np.lexsort((key, place, at, user)))


def as_history(events: list[int]) -> History:
    """Events travel as one flat list, which the driver decodes several times faster than records."""
    return History(*_oldest_first(np.array(events, np.int64).reshape(-1, EVENT_PARTS)))


@compiled
def _oldest_first(events: Ints) -> tuple[Ints, Ints, Ints]:
    size = len(events)
    item, kind, at = np.empty(size, np.int32), np.empty(size, np.int8), np.empty(size, np.int64)
    for place, e in enumerate(sorted_places(events)):
        at[place], kind[place], item[place] = events[e, 0], events[e, 3], events[e, 4]
    return item, kind, at
