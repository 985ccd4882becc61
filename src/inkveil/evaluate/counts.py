"""What one document adds to the figures, and the formulas that turn sums into figures."""

from collections import defaultdict
from collections.abc import Callable
from typing import Final

import numpy as np
from numpy.typing import NDArray

# One sum or figure: its observed value, followed by its value in each bootstrap resample.
Series = NDArray[np.float64]
Sums = Callable[[str], Series]
Formula = Callable[[Sums], Series]

ALL_TYPES: Final = ""


# Amounts by type and measure. A measure's total is the sum over its types, unless it is given under ALL_TYPES.
Counts = defaultdict[tuple[str, str], float]


def _divide(top: Series, bottom: Series) -> Series:
    quotient: Series = np.divide(top, bottom, out=np.full_like(top, np.nan), where=bottom > 0)
    return quotient


def ratio(top: str, bottom: str) -> Formula:
    return lambda sums: _divide(sums(top), sums(bottom))


def f_score(precision: Formula, recall: Formula, beta: float) -> Formula:
    def formula(sums: Sums) -> Series:
        p, r = precision(sums), recall(sums)
        return np.where((p == 0) | (r == 0), 0.0, _divide((1 + beta**2) * p * r, beta**2 * p + r))

    return formula


def scores(path: str, precision: Formula, recall: Formula, beta: float) -> dict[str, Formula]:
    return {
        f"{path}.precision": precision,
        f"{path}.recall": recall,
        f"{path}.f1": f_score(precision, recall, 1),
        f"{path}.f_beta": f_score(precision, recall, beta),
    }
