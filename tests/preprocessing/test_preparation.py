import pytest

import mlref
from mlref.cli.catalogue import everything
from mlref.pipeline import Pipeline
from mlref.preprocessing import WilsonEditing
from mlref.rules import CN2, TreeRules
from mlref.settings import parameters_of


@pytest.mark.parametrize("kind", [*everything("PREPARATIONS").values(), Pipeline, CN2, TreeRules])
def test_every_parameter_has_a_meaning(kind):
    assert all(declared.meaning.endswith(".") for declared in parameters_of(kind).values())


def test_a_fit_that_fails_leaves_no_fitted_step():
    step = WilsonEditing().fit([[1], [2], [3], [4]], list("aaaa"))
    with pytest.raises(mlref.InputError, match="would drop every row"):
        step.fit([[1], [2]], ["a", "b"])
    assert str(step) == "WilsonEditing()"
