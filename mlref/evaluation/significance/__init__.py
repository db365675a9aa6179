"""Significance tests: could the difference between some learners' scores be luck?

| The scores come from   | Two learners    | More                                |
|------------------------|-----------------|-------------------------------------|
| one test set           | `mcnemar.py`    |                                     |
| splits of one data set | `t_tests.py`    | `post_hoc.py`                       |
| many data sets         | `rank_tests.py` | `rank_tests.py`, then `post_hoc.py` |

Each test gives a `Verdict`. `simulation.py` measures how often the tests are wrong.
"""
