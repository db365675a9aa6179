r"""The multilayer perceptron: a network trained by gradient descent with momentum (Rumelhart,
Hinton and Williams, 1986).

1. Start with small random weights. If they were equal, the hidden units would stay alike.
2. Take a few rows, and find the gradient $g$ of their loss by back-propagation.
3. Move the weights by $\Delta w = \text{momentum} \times \Delta w_{\text{last}} - \text{rate}
   \times (g + \text{decay} \times w)$. Biases do not decay.
4. Go back to 2 until the epochs are used up.

Our choices: the starting weights have Glorot and Bengio's range (2010), and the biases start at 0.
The rows are shuffled for each epoch.
"""

from dataclasses import dataclass
from math import ceil

import numpy as np

from mlref.backend import Array
from mlref.errors import require
from mlref.linear.learner import Rows
from mlref.linear.narration import spaced
from mlref.neural import narration
from mlref.neural.backpropagation import Network, backpropagate, forward
from mlref.neural.online import OnlineClassifier, drawn_visits, epochs_to_run
from mlref.progress import report
from mlref.settings import generator
from mlref.working import Step, Working

MAX_HIDDEN = 2000


def random_network(inputs: int, hidden: int, classes: int, random: np.random.Generator) -> Network:
    """Weights drawn evenly from ±√(6 / (units before + units after))."""

    def layer(after: int, before: int) -> Array:
        return random.uniform(-1, 1, (after, before)) * np.sqrt(6 / (before + after))

    W, V = layer(hidden, inputs), layer(classes, hidden)
    return Network(W, np.zeros(hidden), V, np.zeros(classes))


@dataclass(eq=False, repr=False, kw_only=True)
class MLP(OnlineClassifier):
    """A neural network with one hidden layer, trained by back-propagation.

    Attributes:
        hidden: How many hidden units.
        epochs: How many passes through the rows. By default 20, or as many as make 1,000 steps.
        batch: How many rows each step learns from.
        rate: The learning rate.
        momentum: The share of each step that is carried into the next.
        decay: How hard the weights are pulled towards 0.
        network_: The weights.

    Examples:
        >>> rows, either = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
        >>> print(MLP().fit(rows, either).predict(rows))
        [0 1 1 0]
    """

    hidden: int = 32
    epochs: int | None = None
    batch: int = 32
    rate: float = 0.1
    momentum: float = 0.9
    decay: float = 0.0003

    name = "A multilayer perceptron"

    def _learn(self, rows: Rows, steps: list[Step] | None) -> None:
        self._check()
        random, inputs = generator(self.random_state), np.ascontiguousarray(rows.inputs)
        self.network_ = random_network(inputs.shape[1], self.hidden, len(self.labels_), random)
        moves = Network(*map(np.zeros_like, self.network_))
        due = self._due(rows.weights)
        starts = range(0, round(due.sum()), self.batch)
        epochs = epochs_to_run(self.epochs, max(20, ceil(1000 / len(starts))))
        log = None if steps is None else narration.Training(self, rows, spaced(epochs))
        for epoch in range(epochs):
            report("Training the network", epoch / epochs)
            order = self._order(drawn_visits(due, random), random)
            for start in starts:
                batch = order[start : start + self.batch]
                found = backpropagate(self.network_, inputs.take(batch, 0), rows.classes[batch])
                self._step(found.gradient, moves)
                if log and epoch == start == 0:
                    log.first_step(batch, found)
            if log:
                log.after(epoch + 1)
        if steps is not None and log:
            steps += log.sections()

    def _step(self, gradient: Network, moves: Network) -> None:
        """Move the weights downhill. `moves` holds the last step, and then this one."""
        for weights, slope, move in zip(self.network_, gradient, moves, strict=True):
            move *= self.momentum
            move -= self.rate * (slope + self.decay * weights if weights.ndim == 2 else slope)
            weights += move

    def _check(self) -> None:
        require("hidden", self.hidden, at_least=1, at_most=MAX_HIDDEN, whole=True)
        require("batch", self.batch, at_least=1, whole=True)
        require("rate", self.rate, above=0, at_most=10)
        require("momentum", self.momentum, at_least=0, at_most=0.99)
        require("decay", self.decay, at_least=0, at_most=0.1)

    def _scores(self, inputs: Array) -> Array:
        return forward(self.network_, inputs)[1]

    def _explain_scores(self, inputs: Array) -> list[Step]:
        return narration.forwards(self.network_, inputs, self.encoding_.names, self.labels_)

    def _model(self) -> Working:
        return narration.weights(self.network_, self.encoding_.names, self.labels_)
