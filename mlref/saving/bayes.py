"""A saved Bayesian classifier: its parameters, its cuts, and what it counted."""

from operator import index
from typing import Any

import numpy as np

from mlref.backend import Array
from mlref.bayes import LEARNERS, Multinet, NaiveBayes, NetworkClassifier, SemiNaiveBayes
from mlref.bayes.kernel_density import Kernels
from mlref.bayes.learner import BayesLearner
from mlref.bayes.naive import Moments
from mlref.bayes.network_classifier import NetworkLearner
from mlref.bayes.semi_naive import Parts
from mlref.data import Header
from mlref.networks import Network, Node
from mlref.preprocessing import DISCRETISERS, Intervals
from mlref.saving.common import built, expect
from mlref.settings import check_parameters

FORMAT, VERSION = "mlref-bayes", 2


def describe(model: BayesLearner) -> dict[str, Any]:
    """A fitted classifier as plain lists and dictionaries."""
    cuts = [{"attribute": j, "at": at} for j, at in model.intervals_.cuts.items()]
    settings = model.get_params(deep=False)
    if not isinstance(settings.get("structure", ""), str):
        settings["structure"] = None  # the nodes hold the graph that was given
    common = {"settings": settings, "cuts": cuts, "class_counts": model.class_counts_}
    match model:
        case NaiveBayes():
            return common | {"columns": _describe_columns(model)}
        case SemiNaiveBayes():
            return common | {"joins": model.parts_.joins, "counts": model.counts_}
        case Multinet():
            return common | {"networks": [{"nodes": _nodes(tree)} for tree in model.networks_]}
    assert isinstance(model, NetworkLearner)
    return common | {"nodes": _nodes(model.network_)}


def restore(document: dict[str, Any], header: Header) -> BayesLearner:
    """The inverse of `describe`."""
    model = built(LEARNERS[document["learner"]], document["settings"])
    check_parameters(model)
    cuts = {entry["attribute"]: _rising(entry["at"]) for entry in document["cuts"]}
    numeric = [j for j, attribute in enumerate(header.attributes) if attribute.labels is None]
    wanted = numeric if model.numbers in DISCRETISERS else []
    expect(list(cuts) == wanted, "the cuts do not fit the attributes")
    model.intervals_ = Intervals(header.attributes, dict(zip(wanted, cuts.values(), strict=True)))
    model.class_counts_ = _counts(document["class_counts"], len(header.classes))
    model.prior_ = model.smooth(model.class_counts_)
    model.header_ = header
    match model:
        case NaiveBayes():
            _restore_columns(model, document["columns"])
        case SemiNaiveBayes():
            _restore_joins(model, document)
        case Multinet():
            model.networks_ = [_network(entry["nodes"]) for entry in document["networks"]]
            expect(len(model.networks_) == len(header.classes), "a class has no network")
            columns = [(a.name, a.labels or ("?",)) for a in model.intervals_.after]
            for tree in model.networks_:
                variables = [(node.name, node.states) for node in tree.nodes.values()]
                expect(variables == columns, "a tree is amiss")
        case NetworkLearner():
            model.network_ = _network(document["nodes"])
            model.check_network()
            if isinstance(model, NetworkClassifier) and model.structure is None:
                model.structure = model.network_
    return model


def _nodes(network: Network) -> list[dict[str, Any]]:
    return [
        {"name": node.name, "states": node.states, "parents": node.parents, "table": node.table}
        for node in network.nodes.values()
    ]


def _network(nodes: list[dict[str, Any]]) -> Network:
    return Network(Node(**node) for node in nodes)


def _restore_joins(model: SemiNaiveBayes, document: dict[str, Any]) -> None:
    parts = model.parts_ = Parts(model.intervals_.after)
    expect(len(document["joins"]) <= model.max_joins, "there are too many joins")
    for part, single in document["joins"]:
        known = part in range(len(parts.values)) and single in range(parts.singles)
        expect(known, "a join has an unknown half")
        parts.add(index(part), index(single))
    model.counts_ = _counts(document["counts"], len(parts.values), len(model.class_counts_))


def _describe_columns(model: NaiveBayes) -> list[dict[str, Any]]:
    columns: list[dict[str, Any]] = []
    moments = iter(np.transpose(model.moments_, (2, 0, 1)))
    for j in range(model.n_features_in_):
        if j in model.counts_:
            columns.append({"counts": model.counts_[j]})
            continue
        columns.append(dict(zip(Moments._fields, next(moments), strict=True)))
        if j in model.kernels_:
            columns[-1]["kernels"] = [bells._asdict() for bells in model.kernels_[j]]
    return columns


def _restore_columns(model: NaiveBayes, columns: list[dict[str, Any]]) -> None:
    k, moments = len(model.class_counts_), []
    model.counts_, model.kernels_ = {}, {}
    for j, (attribute, entry) in enumerate(zip(model.intervals_.after, columns, strict=True)):
        if attribute.labels is not None:
            model.counts_[j] = _counts(entry["counts"], k, len(attribute.labels))
            continue
        mean = _numbers(entry["mean"], k)
        moments.append([_counts(entry["weight"], k), mean, _counts(entry["squares"], k)])
        if model.numbers == "kernel":
            model.kernels_[j] = [_kernels(**bells) for bells in entry["kernels"]]
            seen = [len(bells.values) > 0 for bells in model.kernels_[j]]
            expect(seen == (moments[-1][0] > 0).tolist(), "the kernels do not fit the classes")
    model.moments_ = Moments(*np.reshape(moments, (-1, 3, k)).transpose(1, 2, 0))
    model.estimate_probabilities()


def _kernels(values: list[float], weights: list[float]) -> Kernels:
    return Kernels(_rising(values), _counts(weights, len(values)))


def _numbers(values: Any, *shape: int) -> Array:
    array = np.array(values, dtype=float)
    expect(array.shape == shape and np.isfinite(array).all(), "a table is not of the right numbers")
    return array


def _counts(values: Any, *shape: int) -> Array:
    counts = _numbers(values, *shape)
    expect((counts >= 0).all(), "a count is negative")
    return counts


def _rising(values: Any) -> Array:
    numbers = _numbers(values, len(values))
    expect((numbers[1:] > numbers[:-1]).all(), "cuts or kernels are out of order")
    return numbers
