"""What a model has to beat: calling a minute active when its power is above a threshold."""

from collections.abc import Sequence

import numpy as np

from annotations.kinds.vectors import Bools, Floats, Ints
from scoring.methods.prediction.stretches import Watts

FIXED_WATTS = 10.0
CANDIDATES = np.unique([0, FIXED_WATTS, *np.geomspace(0.5, 50_000, 1200), np.inf])
"""About one per cent apart."""


class Thresholds:
    def __init__(self, days: Sequence[Watts], active: Sequence[Bools]) -> None:
        self._wrong = np.array([_wrong(watts, truth) for watts, truth in zip(days, active, strict=True)], np.int32)
        """(days, candidates)"""

    def fixed(self) -> Floats:
        """(days,) Wrong minutes."""
        return self._wrong[:, np.searchsorted(CANDIDATES, FIXED_WATTS)].astype(np.float64)

    def fitted(self, fold: Ints, channel: Ints) -> Floats:
        """(days,) Wrong minutes of the best threshold on the other folds: on the day's own channel, if it is there."""
        wrong = np.zeros(len(fold))
        for held_out, own in set(zip(fold.tolist(), channel.tolist(), strict=True)):
            taught = (fold != held_out) & (channel == own)
            best = self._wrong[taught if taught.any() else fold != held_out].sum(axis=0).argmin()
            tested = (fold == held_out) & (channel == own)
            wrong[tested] = self._wrong[tested, best]
        return wrong


def _wrong(watts: Watts, active: Bools) -> Ints:
    read = ~np.isnan(watts)
    missed, quiet = (np.searchsorted(np.sort(watts[read & side]), CANDIDATES, "right") for side in (active, ~active))
    return missed + np.count_nonzero(read & ~active) - quiet
