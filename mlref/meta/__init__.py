"""Meta-learning: which learners to try on a data set, judged from how they did on others."""

from mlref.meta.features import Experience, MetaFeatures, meta_features
from mlref.meta.ranking import Advice, Check, check_ranking, mean_ratios, rank_learners

__all__ = [
    "Advice",
    "Check",
    "Experience",
    "MetaFeatures",
    "check_ranking",
    "mean_ratios",
    "meta_features",
    "rank_learners",
]
