import math

import numpy as np
import pytest

from mlref.kernels.gamma import ln_gamma


@pytest.mark.parametrize("length", [0, 3, 400])
@pytest.mark.parametrize("seed", range(3))
def test_ln_gamma_is_that_of_the_standard_library(seed, length):
    random = np.random.default_rng(seed)
    whole = random.integers(1, 2**15 + 1, size=(2, length))
    spread = random.uniform(-1, 1, size=(length, 2)).T
    for x in whole, whole * 9, whole % 9 + 0.25, 2 + spread, 1e25**spread, 1e99**spread:
        expected = [[math.lgamma(value) for value in row] for row in x.tolist()]
        np.testing.assert_allclose(ln_gamma(x), expected, rtol=1e-14, atol=3e-14)
