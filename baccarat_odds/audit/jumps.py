"""Where a balance may move by other than its bets' results."""

import math
from typing import NamedTuple

import numpy as np

from ..engine.arrays import Flags, Floats

_COINCIDENCE = 1e-6


class Jumps(NamedTuple):
    every: Flags
    restarts: Flags  # those that lead back to the opening balance, or to none


class Moves(NamedTuple):
    """For each coup: the balance left before it, the stake, and the change due and shown."""

    left: Floats
    stake: Floats
    due: Floats
    paid: Floats

    def start_again(self, opening: float, slack: Floats, *, after: bool) -> Flags:
        """A balance that is shown `after` each coup may have started again before that coup."""
        shown = self.left + self.paid
        fresh = shown - self.due if after else shown
        gaps = np.abs([fresh, fresh - opening, shown - opening])
        return np.asarray((gaps <= slack).any(axis=0))

    @property
    def are_far(self) -> Flags:
        """Whether it moved by far more than most mistakes in paying would move it."""
        return np.asarray(np.abs(self.paid - self.due) > 2 * (self.stake + np.abs(self.due)))

    @property
    def are_refills(self) -> Flags:
        """Whether a stake or more was added, where too little was left to go on."""
        needed = np.maximum(self.stake, np.append(self.stake[1:], 0))
        least = np.minimum(self.left, self.left + self.due)
        is_short = (self.left >= 0) & (least < needed)
        return np.asarray(is_short & (self.paid - self.due >= self.stake))


def crowd_together(jumps: int, all_jumps: int, share: float) -> bool:
    """Whether so many of the jumps could hardly fall by chance on this share of the coups."""
    found = jumps / max(1, all_jumps)
    if found <= share:
        return False
    sides = (found, share), (1 - found, 1 - share)
    distance = sum(seen * math.log(seen / expected) for seen, expected in sides if seen)
    return math.exp(-all_jumps * distance) < _COINCIDENCE  # Chernoff's bound on the binomial tail
