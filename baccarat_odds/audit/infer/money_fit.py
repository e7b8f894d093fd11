"""How well a column of money fits the bets, by its name and by its amounts."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Flags, Floats
from ..read import roles
from ..read.money import Wager, entries, tolerance
from .draft import AGREES, steadiness
from .profile import Profile

_NEAR = 0.11  # of the stake: room for a commission taken or not
FITS = 0.9  # the mean of the shares of wins and of losses that a column gets about right
MOSTLY_FITS = 0.7


class MoneyFit(NamedTuple):
    """How well a column, read by one convention, fits some wagers. The best is the greatest."""

    near: float
    losses: float  # the share of losses alone that it gets about right
    cases: int  # kinds of result that it mostly gets exactly right
    exact: float
    steady: float
    convention: str

    @property
    def merit(self) -> tuple[float, float, float]:
        """A rare way of keeping books must fit better than a usual one."""
        odd = self.convention in ("returned_or_lost", *roles.UPWARDS)
        return self.cases - odd / 2, round(self.near, 1), self.exact


class Stake(NamedTuple):
    amounts: Floats
    heading: str = ""  # none where every stake is the same, and is inferred


def is_payout(profile: Profile) -> bool:
    """Whether the name says that this is the result of a bet."""
    name = profile.name
    unfit = name.has("other", "count", "share", "id", "commission") or name.only("win", "total")
    said = name.has("payout", "balance", "lose") or (
        name.has("win", "result") and not profile.flags
    )
    return (
        profile.numbers and said and (not unfit or (name.only("win") and not profile.never_falls))
    )


def is_stake(profile: Profile) -> bool:
    name = profile.name
    unfit = name.has(
        "other", "payout", "win", "lose", "result", "balance", "id", "count", "commission"
    )
    return profile.numbers and name.has("stake", "bet", "amount") and not unfit


class MoneyTrial:
    def __init__(self, wagers: Sequence[Wager], result: Profile, convention: str, again: Flags):
        self._convention = convention
        starts, self.paid = entries(result.amounts, again, convention)
        self.due, self.stake, self.net = (
            np.add.reduceat(sum(each, np.zeros(len(again))), starts)
            for each in zip(*((w.shown(convention), w.stake, w.shown("net")) for w in wagers))
        )
        if convention not in ("net", *roles.RUNNING):  # nothing may be shown where nothing is due
            self.paid = np.where(np.isnan(self.paid) & (self.due == 0), 0, self.paid)
        known = np.isfinite(self.paid + self.due) & (self.stake > 0)
        self.paid, self.due, self.stake, self.net = (
            values[known] for values in (self.paid, self.due, self.stake, self.net)
        )

    @cached_property
    def case(self) -> Floats:
        return np.round(self.net / self.stake, 3)

    def fit(self) -> MoneyFit:
        if not len(self.paid):
            return MoneyFit(0, 0, 0, 0, 0, self._convention)
        off = np.abs(self.paid - self.due)
        near, exact = off <= _NEAR * self.stake, off <= tolerance(self.stake, self._convention)
        shares = [near[rows].mean() for rows in (self.net > 0, self.net < 0) if rows.any()]
        cases = sum(near[self.case == case].mean() > 0.5 for case in np.unique(self.case)[:20])
        ratio = np.where(near, self.due, self.paid) / self.stake
        steady = steadiness(np.round(ratio, 1), self.case)
        losses = near[self.net < 0].mean() if (self.net < 0).any() else 0
        return MoneyFit(
            float(np.mean(shares or [0])), losses, cases, exact.mean(), steady, self._convention
        )


def preference(fit: MoneyFit, result: Profile) -> tuple[object, ...]:
    by_bet = fit.convention in roles.PER_BET
    return fit.steady >= AGREES, fit.near >= FITS, is_payout(result), by_bet, fit.merit


def is_ledger(result: Profile, fit: MoneyFit, stake: Stake) -> bool:
    """The less that its name says, the better a column must fit."""
    running, steady = fit.convention in roles.RUNNING, fit.steady >= AGREES
    if running and result.never_falls and not result.name.has("balance"):
        return False
    if not result.varies:  # it pays the same on every coup, or else is a setting
        plain = is_payout(result) and result.name.only("payout", "win", "amount")
        return plain and not running and bool(np.nanmax(result.amounts) <= 0)
    if is_payout(result) and not result.name.strange:
        return steady or fit.near >= MOSTLY_FITS
    counts_wins = not stake.heading and stake.amounts[0] == 1 and steps_by_one(result, fit)
    return steady and fit.losses >= FITS and fit.cases > 1 and not counts_wins and not result.flags


def steps_by_one(result: Profile, fit: MoneyFit) -> bool:
    """At stakes of one, a flag or a count of wins less losses looks much like money."""
    values = np.diff(result.amounts) if fit.convention in roles.RUNNING else result.amounts
    return bool(np.isin(values, (-1, 0, 1)).mean() > FITS)
