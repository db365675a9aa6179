"""Classifiers that apply Bayes' rule: naive Bayes, and those that relax its independence."""

from mlref.bayes.kernel_density import MAX_KERNELS, Kernels, log_kernel_density
from mlref.bayes.learner import MAX_CELLS, BayesLearner, posterior
from mlref.bayes.naive import NaiveBayes, log_density
from mlref.bayes.network_classifier import NetworkClassifier
from mlref.bayes.semi_naive import SemiNaiveBayes, difference, reliability
from mlref.bayes.tan import TAN, Multinet, chow_liu, mutual_information, spanning_tree

LEARNERS: dict[str, type[BayesLearner]] = {
    "naive-bayes": NaiveBayes,
    "semi-naive": SemiNaiveBayes,
    "tan": TAN,
    "multinet": Multinet,
    "bayes-net": NetworkClassifier,
}
"""The learners, by their names on the command line and in saved files."""

__all__ = [
    "LEARNERS",
    "MAX_CELLS",
    "MAX_KERNELS",
    "TAN",
    "BayesLearner",
    "Kernels",
    "Multinet",
    "NaiveBayes",
    "NetworkClassifier",
    "SemiNaiveBayes",
    "chow_liu",
    "difference",
    "log_density",
    "log_kernel_density",
    "mutual_information",
    "posterior",
    "reliability",
    "spanning_tree",
]
