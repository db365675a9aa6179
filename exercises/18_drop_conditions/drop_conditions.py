"""Exercise 18: simplifying a rule, as C4.5rules does (Quinlan, 1993).

Each path through a tree is a rule, but some of its conditions are there only because other paths
needed them. Dropping one lets the rule cover more rows, and more rows make its error rate less
uncertain. So a rule is judged by its pessimistic rate. If it covers n rows, and e of those are
not of the class that it predicts, that is

    pessimistic_errors(n, e) / n

pessimistic_errors is provided: it is the charge U(n, e) of exercise 16.

A row is a dict, and classes[i] is the class of rows[i]. A rule is a dict of conditions, such as
{"outlook": "sunny", "humidity": "normal"}, and a label, the class that it predicts. It covers the
rows that meet all its conditions, so with none it covers every row. In the tests, every rule
covers at least one row of its class. If you are stuck, run: mlref course hint 18
"""

from mlref.pruning import pessimistic_errors


def pessimistic_rate(conditions, label, rows, classes):
    """The rule's pessimistic rate.

    In the weather data, the conditions above cover 2 rows, both yes. For yes the rate is 0.5.
    """
    raise NotImplementedError


def simplify(conditions, label, rows, classes):
    """A dict of the conditions that are left. The label never changes.

    Find the condition without which the rate is lowest, the first if several tie. Drop it if that
    rate is no higher than the rule's present one. Repeat until nothing is dropped.

    In the weather data, the conditions above with the label yes become {"humidity": "normal"}.
    """
    raise NotImplementedError
