r"""What a fixed threshold is charged in C4.5.

C4.5's penalty of $\log_2 m$ bits, for choosing among $m$ cuts, stops it from splitting on noise.
A few fixed thresholds find almost as much luck in the noise as all the cuts do, so a penalty for
only those few would let the tree grow far too large. They pay for the cuts that they stand for.
"""

from collections.abc import Iterator

from mlref.backend import Array, array_namespace, to_device
from mlref.criteria import TOLERANCE
from mlref.old.induction.batch import Batch, Offer
from mlref.old.induction.grower import Grower
from mlref.old.induction.narration.growth import GrowthLog
from mlref.old.induction.narration.record import Record
from mlref.old.induction.rules import Veto
from mlref.old.induction.search import Search
from mlref.old.induction.training import TrainingSet
from mlref.scaling.grid import Grid


def cuts_charged(tried: Array, each: Array, rows: Array) -> Array:
    """About how many cuts some rows would have had, if the thresholds had not been fixed.

    Args:
        tried: How many fixed thresholds were tried.
        each: How many cuts of the sample there are for each threshold of the column.
        rows: The weight of the rows. They cannot have more cuts than that, less one.

    Examples:
        >>> cuts_charged(tried=np.array(3), each=np.array(10.0), rows=np.array([100, 9]))
        array([30.,  8.])
    """
    xp = array_namespace(tried)
    return xp.maximum(tried, (xp.minimum(tried * each, rows - 1) + TOLERANCE) // 1)


class FixedSearch(Search):
    """The usual search, with that charge."""

    @property
    def grid(self) -> Grid:
        """The fixed thresholds."""
        assert isinstance(self.data.ranks, Grid)
        return self.data.ranks

    def _offers(self, batch: Batch, record: Record | None) -> Iterator[Offer]:
        for offer in super()._offers(batch, record):
            if (split := offer.split).cuts is not None:
                each = to_device(self.grid.cuts_each[offer.columns, None])
                split = split._replace(cuts=cuts_charged(split.cuts, each, split.known))
            yield offer._replace(split=split)


class FixedGrower(Grower):
    """Grows trees by that search."""

    def searcher(self, data: TrainingSet, veto: Veto | None, log: GrowthLog | None) -> Search:
        """What chooses the tests."""
        return FixedSearch(data, self.rules, veto, log)
