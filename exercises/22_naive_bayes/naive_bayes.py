"""Exercise 22: naive Bayes.

Give each class a product: its share of the rows, times one factor for each value in the query.

    product(c) = P(c) * P(x1 | c) * P(x2 | c) * ...

P(x | c) is the share of the rows of class c that have the value x. Use plain frequencies.
A row is a dict from attribute to value, and classes[i] is the class of rows[i].
If you are stuck, run: mlref course hint 22
"""


def products(rows, classes, query):
    """A list of each class's product, with the classes in sorted order.

    The query is a dict too. An attribute that it leaves out is missing, and gives no factor.

    For a sunny, cool, humid and windy day in the weather data it is [0.0206, 0.0053].
    """
    raise NotImplementedError


def posterior(products):
    """A list of each class's probability, given the products. At least one is above 0.

    posterior([0.0206, 0.0053]) is [0.795, 0.205].
    """
    raise NotImplementedError
