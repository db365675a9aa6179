"""Long columns of numbers give what `float` gives for each cell, to the last bit."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlref.kernels.decimals import floats

ALIASES = {"": "nan", "?": "nan"}
PADDING = ["12.5"] * 1500
DECIMALS = st.from_regex(r" ?-?[0-9]{0,17}\.?[0-9]{0,17}", fullmatch=True)
NEAR_MISSES = st.text("0159.-+e ?/:٣é", max_size=5)


@given(st.lists(DECIMALS | NEAR_MISSES | st.floats().map(repr), min_size=1, max_size=4))
def test_each_cell_is_its_float_or_the_column_is_refused(cells):
    cells = PADDING + cells
    try:
        expected = np.array([float(ALIASES.get(cell, cell)) for cell in cells])
    except ValueError:
        with pytest.raises(ValueError, match="could not convert"):
            floats("\0".join(cells), "\0", ALIASES)
    else:
        assert floats("\0".join(cells), "\0", ALIASES).tobytes() == expected.tobytes()


@pytest.mark.parametrize("decimals", range(0, 18, 2))
def test_numbers_of_every_size_are_rounded_as_float_rounds_them(decimals):
    random = np.random.default_rng(decimals)
    numbers = random.normal(size=5000) * 10.0 ** random.integers(-3, 17, 5000)
    cells = [f"{number:.{decimals}f}" for number in numbers]
    assert floats(";".join(cells), ";", {}).tobytes() == np.array([*map(float, cells)]).tobytes()
