"""Train a linear classifier on treated texts, and score it on original ones."""

from collections.abc import Sequence

import numpy as np

from inkveil.extras import require
from inkveil.rewrite.utility.intervals import Rows, Scorer


def classify(train: Sequence[str], labels: Sequence[str], test: Sequence[str], seed: int) -> list[str]:
    tf_idf = require("sklearn.feature_extraction.text", extra="utility").TfidfVectorizer
    pipeline, svm = require("sklearn.pipeline", extra="utility"), require("sklearn.svm", extra="utility")
    features = pipeline.make_union(
        tf_idf(ngram_range=(1, 2), token_pattern=r"\w+|[^\w\s]", sublinear_tf=True),
        tf_idf(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
    )
    classifier = pipeline.make_pipeline(features, svm.LinearSVC(class_weight="balanced", random_state=seed))
    return [str(label) for label in classifier.fit(train, labels).predict(test)]


def macro_f1(gold: Sequence[str], predicted: Sequence[str]) -> Scorer:
    """The mean F1 of the classes that the chosen rows have."""
    classes, codes = np.unique([*gold, *predicted], return_inverse=True)
    truths, guesses = codes[: len(gold)], codes[len(gold) :]

    def score(rows: Rows) -> float:
        truth, guess = truths[rows], guesses[rows]
        hits, true, guessed = (np.bincount(it, minlength=len(classes)) for it in (truth[truth == guess], truth, guess))
        return float(np.mean(2 * hits[true > 0] / (true + guessed)[true > 0]))

    return score
