"""Array types, and how inner loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile with numba at first use, and keep the machine code on disk for later starts."""
    return cast(Function, numba.njit(cache=True, error_model="numpy")(function))


def compiled_long(function: Function) -> Function:
    """For a loop over a log: other threads run meanwhile. A request's loops are too short to gain by it."""
    return cast(Function, numba.njit(cache=True, error_model="numpy", nogil=True)(function))


def best(scores: Floats | Ints, candidates: Ints, n: int) -> Ints:
    """The `n` candidates with the highest `scores[candidate]`, best first; ties keep their order."""
    values = scores[candidates]
    if 0 < n < len(values) // 4:
        bar = np.partition(values, -n)[-n]
        above, tied = np.flatnonzero(values > bar), np.flatnonzero(values == bar)
        kept = np.concatenate([above, tied[: n - len(above)]])
        candidates, values = candidates[kept], values[kept]
    return candidates[np.argsort(-values, kind="stable")[:n]]
