import numpy as np
import pytest

from catwalk.kernels import allowed_places, sorted_places, without


@pytest.mark.parametrize("size", [0, 1, 2, 3, 7, 50, 1000])
def test_rows_are_sorted_as_numpy_sorts_them_and_ties_keep_their_order(size):
    table = np.random.default_rng(size).integers(-2, 3, (size, 3))
    assert sorted_places(table).tolist() == np.lexsort(table.T[::-1]).tolist()


def test_a_mask_is_copied_and_not_changed():
    allowed, items = np.array([True, True, False, True]), np.array([3, 2, 0], np.int32)
    assert without(allowed, items).tolist() == [False, True, False, False]
    assert allowed_places(allowed, items).tolist() == [0, 2]
