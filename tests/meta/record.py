"""Write the tables of experience that come with mlref: `python -m tests.meta.record`.

The UCI table needs the public data sets in ../shared, and takes some minutes.
"""

import mlref
from mlref.cli.meta import experience_csv
from mlref.cli.models import make_model
from mlref.evaluation import compare
from mlref.meta import Experience
from mlref.meta.features import TABLES
from tests.shared import SHARED

MODELS = ["c45", "cart", "naive-bayes", "tan", "knn", "lda", "maxent", "bagging", "adaboost"]
REAL = ["contact-lenses", "diabetes", "glass", "iris", "labor", "soybean", "vote"]
CREDIT = """\
% Meta-features, and accuracy by 10-fold cross-validation with default settings, on data sets
% from the UCI Machine Learning Repository. Written by python -m tests.meta.record.
"""


def measure(paths, models=MODELS):
    data = {path.stem: mlref.read(path) for path in paths}
    learners = {name: make_model(name, {}) for name in models}
    return Experience.of(data, compare(learners, data, repeats=1))


if __name__ == "__main__":
    sources = {"bundled": map(mlref.datasets.path, REAL)}
    if (SHARED / "data/uci").is_dir():
        sources["uci"] = sorted((SHARED / "data/uci").glob("*.arff"))
    for name, paths in sources.items():
        TABLES[name].write_text(CREDIT + experience_csv(measure(paths)), encoding="utf-8")
