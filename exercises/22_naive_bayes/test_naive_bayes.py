import numpy as np
import pytest

from mlref.bayes import NaiveBayes
from mlref.course import Case, check, mistake, nominal_rows, same, sizes, textbook
from mlref.estimates import shares


def case(rows, classes, query):
    working = NaiveBayes(estimate="frequency").fit(rows, classes).explain(query)
    return Case(rows, classes, query, gives=np.exp(working.values["log_products"]))


@pytest.mark.points(5)
def test_products(answer, rng):
    cases = [case(rows, classes, rng.choice(rows)) for rows, classes in nominal_rows(rng)]
    day = {"outlook": "sunny", "temperature": "cool", "humidity": "high", "windy": "true"}
    weather = Case(*textbook(), day, gives=[0.020571, 0.005291])
    check(answer.products, [weather, *cases])


@pytest.mark.points(3)
def test_products_when_some_values_are_missing(answer, rng):
    cases = [case(rows, y, {"hue": rng.choice(rows)["hue"]}) for rows, y in nominal_rows(rng)]
    check(answer.products, cases)


@pytest.mark.points(2)
def test_posterior(answer, rng):
    lists = [[rng.randint(1, 99) / 1000 for _ in range(n)] for n in sizes(2, 5)]
    check(answer.posterior, [Case(products, gives=shares(products)) for products in lists])


def prior(classes):
    return shares(np.unique(classes, return_counts=True)[1])


@mistake("products", "The prior is missing. Start each product from the class's share of the rows.")
def no_prior(got, expected, rows, classes, query):
    return same(got, expected / prior(classes))


@mistake("products", "P(x | c) divides by the rows of class c, not by all the rows.")
def divided_by_all_rows(got, expected, rows, classes, query):
    return same(got, prior(classes) ** len(query) * expected)


@mistake("posterior", "Divide by the sum of the products, not by the largest.")
def divided_by_the_largest(got, expected, products):
    return same(got, np.divide(expected, max(expected)))
