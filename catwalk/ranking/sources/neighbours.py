"""What the last days' most similar shoppers chose. It reads only the pulse, so it is never out of date.

A trail is one shopper's distinct items in the pulse's span. Its similarity is the sum of the weights of the
items that it shares with the history, and it gives each of its items similarity² / its length.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from catwalk.arrays import Floats, Ints, compiled, compiled_long
from catwalk.ranking.shopper import RECENT
from catwalk.ranking.slots import FREE, slot_of, slots_for
from catwalk.ranking.sources.base import NO_REASON, Request
from catwalk.shop.events import Kind
from catwalk.shop.pulse import Pulse
from catwalk.shop.query import NO_EVIDENCE, Reason

LONGEST_TRAIL = 60
ITEMS_READ = 40
TRAILS_READ = 200
"""Shared among the history's items by weight, the newest trails first."""
MOST_PER_ITEM = 100
CLOSE = 3

Trails = tuple[Ints, Ints, Ints, Ints, Ints]
"""Where each trail starts; by position, the item, the trail, and the item's position in the next older
trail; and by item, its position in the newest."""

Votes = tuple[Ints, Floats, Floats, Ints]
"""A table of items; their votes; how closely they adjoin the history's items; and one that they share."""


@dataclass(frozen=True)
class Neighbours:
    name: ClassVar[str] = "neighbours"
    share: ClassVar[float] = 0.15
    signals: ClassVar[dict[str, float]] = {"similar shoppers": 0.15, "beside": 0.05}

    def propose(self, request: Request) -> tuple[Ints, Floats, Votes]:
        votes = _vote(*_trails_of(request.query.pulse), request.shopper.items, request.shopper.weights)
        return votes[0], votes[1], votes

    def describe(self, request: Request, notes: Votes, candidates: Ints, signals: Floats, why: Ints) -> None:
        _describe(*notes, candidates, signals, why)


def _trails_of(pulse: Pulse) -> Trails:
    if Neighbours not in pulse.derived:
        log, n_items = pulse.recent, pulse.counts.shape[1]
        starts, items, keys = _collect(log.user, log.item, log.kind, log.at, pulse.now, pulse.span, n_items)
        pulse.derived[Neighbours] = starts, items, *_chain(starts, items, keys.argsort(), n_items)
    trails: Trails = pulse.derived[Neighbours]
    return trails


@compiled_long
def _collect(
    user: Ints, item: Ints, kind: Ints, at: Ints, now: int, span: int, n_items: int
) -> tuple[Ints, Ints, Ints]:
    """The trails of two items or more, with keys to sort them by time and then by content.

    Shoppers' numbers must not decide the order, since they differ from worker to worker.
    """
    starts, keys = np.empty(len(item) + 1, np.int32), np.empty(len(item), np.int64)
    items, holder = np.empty(len(item), np.int32), np.full(n_items, -1, np.int32)
    trails, size, latest, content, starts[0] = 0, 0, 0, 0, 0
    for e in range(len(item)):
        i = item[e]
        if 0 <= now - at[e] < span and kind[e] <= Kind.ORDER and i < n_items and holder[i] != user[e]:
            holder[i], items[size], size = user[e], i, size + 1
            latest, content = at[e] - now + span, (content * 31 + i) & 0xFFFFFFFF
        if e + 1 == len(item) or user[e + 1] != user[e]:
            kept = min(size - starts[trails], LONGEST_TRAIL)
            if kept > 1:
                for k in range(kept):
                    items[starts[trails] + k] = items[size - kept + k]
                keys[trails], starts[trails + 1] = latest << 32 | content, starts[trails] + kept
                trails += 1
            size, content = starts[trails], 0
    return starts[: trails + 1], items[:size], keys[:trails]


@compiled_long
def _chain(starts: Ints, items: Ints, oldest_first: Ints, n_items: int) -> tuple[Ints, Ints, Ints]:
    trail_at, older = np.empty(len(items), np.int32), np.empty(len(items), np.int32)
    newest = np.full(n_items, FREE, np.int32)
    for trail in oldest_first:
        for position in range(starts[trail], starts[trail + 1]):
            trail_at[position], older[position] = trail, newest[items[position]]
            newest[items[position]] = position
    return trail_at, older, newest


@compiled
def _vote(
    starts: Ints, items: Ints, trail_at: Ints, older: Ints, newest: Ints, history: Ints, weights: Floats
) -> Votes:
    room = TRAILS_READ + 5 * ITEMS_READ
    trails = slots_for(room)
    similarity, slots, places = (
        np.zeros(len(trails), np.float32),
        np.empty(room, np.int32),
        np.empty(room, np.int32),
    )
    positions, found, size = np.empty(room, np.int32), 0, 0
    for place in range(min(len(history), ITEMS_READ)):
        position = newest[history[place]] if history[place] < len(newest) else FREE
        for _ in range(min(4 + int(TRAILS_READ * weights[place, RECENT] ** 2), MOST_PER_ITEM)):
            if position == FREE:
                break
            trail = trail_at[position]
            slot = slot_of(trails, trail)
            size += (starts[trail + 1] - starts[trail]) * (trails[slot] == FREE)
            trails[slot], slots[found], places[found], positions[found] = trail, slot, place, position
            similarity[slot] += weights[place, RECENT]
            found, position = found + 1, older[position]
    table = slots_for(min(size, len(newest)))
    votes, beside = np.zeros(len(table), np.float32), np.zeros(len(table), np.float32)
    shared = np.empty(len(table), np.int32)
    for k in range(found):
        first, last = starts[trail_at[positions[k]]], starts[trail_at[positions[k]] + 1]
        if similarity[slots[k]]:
            vote, similarity[slots[k]] = similarity[slots[k]] ** 2 / (last - first), 0
            for position in range(first, last):
                slot = slot_of(table, items[position])
                if table[slot] == FREE:
                    table[slot], shared[slot] = items[position], history[places[k]]
                votes[slot] += vote
        for position in range(max(first, positions[k] - CLOSE), min(last, positions[k] + CLOSE + 1)):
            if position != positions[k]:
                beside[slot_of(table, items[position])] += weights[places[k], RECENT] ** 2 / abs(
                    position - positions[k]
                )
    return table, votes, beside, shared


@compiled
def _describe(
    table: Ints, votes: Floats, beside: Floats, shared: Ints, candidates: Ints, signals: Floats, why: Ints
) -> None:
    for c in range(len(candidates)):
        slot = slot_of(table, candidates[c])
        signals[0, c], signals[1, c] = votes[slot], beside[slot]
        why[0, c] = Reason.SIMILAR_SHOPPERS.value if table[slot] != FREE else NO_REASON
        why[1, c] = shared[slot] if table[slot] != FREE else NO_EVIDENCE
    for s in range(2):
        total = np.float32(2)
        for c in range(len(candidates)):
            total += signals[s, c]
        for c in range(len(candidates)):
            signals[s, c] = np.log(signals[s, c] / total + np.float32(0.003))
