"""The working of one prediction by a fuzzy tree: which leaves the row reaches, and how strongly."""

import numpy as np

from mlref.backend import Array, to_host
from mlref.data import Header
from mlref.estimates import first_best, shares
from mlref.fuzzy.inference import FuzzyDescent, Inference
from mlref.fuzzy.memberships import Memberships
from mlref.fuzzy.narration.growth import memberships
from mlref.fuzzy.vocabulary import Vocabulary
from mlref.old.induction.narration.phrases import path_to
from mlref.old.induction.narration.prediction import MOST_LEAVES
from mlref.old.induction.node import Node
from mlref.old.induction.tree import LEAF, Tree
from mlref.working import Figures, Formula, Step, Working, abridged, decimal


def tell_inference(
    inference: Inference, tree: Tree, vocabulary: Vocabulary, max_paths: int | None, cells: Array
) -> Working:
    """The row's memberships, the leaves that it reaches, and the blend of their answers."""
    header, slots, held = vocabulary.header, vocabulary.fuzzify(cells), inference.held(tree)
    ends = FuzzyDescent(tree, inference.g1, max_paths).finish(Memberships.of(slots))
    assert ends is not None  # one row is never too many
    scores = to_host(inference.scores(ends, held, 1))[0]
    p, size = map(to_host, held)
    order = np.argsort(-to_host(ends.weights), kind="stable")
    nodes, strengths = to_host(ends.node)[order], to_host(ends.weights)[order]

    tested = sorted(set(tree.tests.column.tolist()) - {LEAF})
    steps: list[Step] = [memberships(vocabulary, slots, tested)] if tested else []
    steps.append(
        f"A leaf's strength is the {inference.g1} of the matches on its path. "
        f"Each leaf holds its class {inference.leaf}."
    )
    reached = [
        [_path(tree, header, node), decimal(strength), *map(decimal, size[node] * p[node])]
        for node, strength in zip(nodes[:MOST_LEAVES].tolist(), strengths, strict=False)
    ]
    steps.append(Figures(["leaf", "strength", *map(str, header.classes)], reached))
    if len(nodes) > MOST_LEAVES:
        steps.append(f"{len(nodes) - MOST_LEAVES:,} weaker leaves are not shown.")
    if inference.across == "best":
        best = len(inference.answering(ends, 1))
        nodes, strengths = nodes[:best], strengths[:best]
        steps.append(f"Only the strongest {'leaf answers' if best == 1 else 'leaves answer'}.")
    if inference.g2 == "min" and inference.leaf == "counts":
        steps.append("A leaf gives its size times the least of its strength and the class's share.")
    for label, column, score in zip(header.classes, p[nodes].T, scores, strict=True):
        terms = [
            _passed(inference, *leaf) for leaf in zip(strengths, column, size[nodes], strict=True)
        ]
        steps.append(Formula(f"score of {label}", [abridged(terms, " + ", 6)], score))
    answer = inference.probabilities(tree, vocabulary, max_paths, cells)[0]
    return conclude(steps, header, scores, answer, "their scores under the product")


def _passed(inference: Inference, strength: float, share: float, size: float) -> str:
    """What one leaf gives to one class."""
    if inference.g2 == "product":
        return f"{decimal(strength)} × {decimal(size * share)}"
    least = f"min({decimal(strength)}, {decimal(share)})"
    return least if inference.leaf == "shares" else f"{decimal(size)} × {least}"


def _path(tree: Tree, header: Header, node: int) -> str:
    path = " and ".join(path_to(Node(tree, header, node))) or "the root"
    return path + " (stopped here)" * bool(tree.n_children[node])


def conclude(
    steps: list[Step], header: Header, scores: Array, answer: Array, tie_break: str
) -> Working:
    """From the classes' scores to their probabilities, and the prediction."""
    in_proportion = np.allclose(shares(scores), answer)
    if not scores.any():
        steps.append("Every score is 0, so the answer is the classes' shares of the training rows.")
    elif not in_proportion:
        steps.append(f"The classes that tie for the highest score are weighted by {tie_break}.")
    for label, score, p in zip(header.classes, scores, answer, strict=True):
        share = [f"{decimal(score)} / {decimal(scores.sum())}"] * in_proportion
        steps.append(Formula(f"P({label})", share, p))
    steps.append(f"The prediction is {header.classes[first_best(answer)]}.")
    return Working("Classifying one row", steps, {"scores": scores, "probabilities": answer})
