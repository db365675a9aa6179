"""Small random networks, and answers about them by brute force."""

import itertools
import math
from functools import cache

import numpy as np

from mlref.networks import Network, Node


def random_network(seed, n=5, density=0.5, most_states=3):
    """Its variables are declared in no particular order."""
    random = np.random.default_rng(seed)
    sizes, nodes = random.integers(2, most_states + 1, n).tolist(), []
    for child in range(n):
        parents = [x for x in random.permutation(child).tolist() if random.random() < density]
        table = random.dirichlet([0.7] * sizes[child], [sizes[x] for x in parents])
        states = [f"s{k}" for k in range(sizes[child])]
        nodes.append(Node(f"v{child}", states, table, [f"v{x}" for x in parents]))
    return Network(nodes[x] for x in random.permutation(n))


def worlds(network, evidence):
    """Each full assignment that agrees with the evidence, and its probability."""
    nodes = network.nodes
    for states in itertools.product(*(node.states for node in nodes.values())):
        world = dict(zip(nodes, states, strict=True))
        if all(state in (None, world[name]) for name, state in evidence.items()):
            place = {name: nodes[name].states.index(world[name]) for name in nodes}
            yield world, math.prod(n.table[*(place[x] for x in n.family)] for n in nodes.values())


def orders_of(names, arcs):
    return [
        order
        for order in itertools.permutations(names)
        if all(order.index(x) < order.index(y) for x, y in arcs)
    ]


@cache
def all_dags(names):
    ways = [[(), ((x, y),), ((y, x),)] for x, y in itertools.combinations(names, 2)]
    graphs = (frozenset(itertools.chain(*choice)) for choice in itertools.product(*ways))
    return [arcs for arcs in graphs if orders_of(names, arcs)]


def pattern(arcs, shielded=False):
    """The links and the v-structures; with `shielded`, every head-to-head meeting."""
    links = frozenset(map(frozenset, arcs))
    meetings = frozenset(
        (frozenset((x, z)), y)
        for (x, y), (z, w) in itertools.combinations(arcs, 2)
        if y == w and (shielded or frozenset((x, z)) not in links)
    )
    return links, meetings


def with_missing_values(table, share, seed=0):
    table.cells[np.random.default_rng(seed).random(table.shape) < share] = np.nan
    return table
