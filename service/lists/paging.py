"""A cursor lists the items already shown, so no page repeats one, whatever changes in between."""

from base64 import b64decode, urlsafe_b64encode

import numpy as np

from catwalk.arrays import Ints
from catwalk.errors import InputError

MAX_PAGED = 1_000
"""Paging ends after this many items, which keeps a cursor within what proxies allow in a URL."""

ROW_BYTES = 3


def to_cursor(shown: Ints) -> str:
    rows = bytearray(shown.astype("<u4").data)
    del rows[ROW_BYTES::4]
    return urlsafe_b64encode(rows).decode()


def from_cursor(cursor: str, n_items: int) -> Ints:
    try:
        parts = np.frombuffer(b64decode(cursor, "-_", validate=True), np.uint8).reshape(-1, ROW_BYTES)
        shown: Ints = np.pad(parts, ((0, 0), (0, 4 - ROW_BYTES))).view("<u4").ravel().astype(np.int32)
        if len(shown) < MAX_PAGED and shown.max() < n_items:
            return shown
    except ValueError:
        pass
    raise InputError("cursor: Send the `next_cursor` of the page before, unchanged.", "cursor")
