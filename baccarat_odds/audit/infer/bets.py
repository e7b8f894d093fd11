"""Which columns hold the bets, their stakes and their results.

The right column of results is a function of the bet, the stake and the coup, even where the
simulator pays wrongly. A setting, a counter or a streak is not.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np

from ...engine.arrays import Floats, Ints
from ...model.bets.catalogue import MAIN_BETS
from ...support.errors import argument
from ..read import cells, roles
from ..read.money import Wager
from ..read.names import read_name
from .draft import AGREES, SURE, Draft
from .money_fit import (
    FITS,
    MOSTLY_FITS,
    MoneyFit,
    MoneyTrial,
    Stake,
    is_ledger,
    is_payout,
    is_stake,
    preference,
    steps_by_one,
)
from .profile import Profile

_MOST_TRIED = 16  # columns
_MONEY_WORDS = {
    "bet",
    "stake",
    "amount",
    "payout",
    "win",
    "lose",
    "result",
    "balance",
    "total",
    "filler",
}


def find_bets(draft: Draft) -> None:
    if "bet" in draft.given and not draft.given["bet"]:
        return
    search = _Search(draft)
    search.settle_given()
    for profile in search.bet_columns():
        search.settle_column(profile)
    search.settle_named_bets()
    if not search.wagers:
        search.settle_coded_bets()
    if not search.wagers:
        search.settle_flat_bet()
    if search.wagers:
        search.add_totals()


class _Search:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.evidence = draft, draft.evidence()
        self.wagers: dict[str, Wager] = {}  # by tag
        self.rows = self.evidence.best_winner >= 0

    def numeric(self) -> list[Profile]:
        free = [p for p in self.draft.free() if p.numbers]
        return sorted(free, key=lambda p: not (is_payout(p) or is_stake(p)))[:_MOST_TRIED]

    def wager(self, bets: Ints) -> Wager:
        draft = self.draft
        bets = np.where(self.rows, bets, cells.BLANK)
        return Wager.of(bets, np.ones(len(bets)), self.evidence, draft.layout, draft.book)

    def flat(self, name: str) -> Wager:
        return self.wager(np.full(len(self.rows), self.draft.book.number(name)))

    def bet_columns(self) -> list[Profile]:
        def holds_bets(profile: Profile) -> bool:
            if profile.name.has("other", "history") or (profile.numbers and not profile.winners):
                return False
            named = profile.name.has("bet", "stake") and (profile.winners or not profile.flags)
            if not named and (profile.name.meanings - {"player"} or len(profile.values) > 20):
                return False
            labels = self.draft.layout.labels
            return profile.mostly(lambda t: self.draft.book.find(cells.labelled(t, labels)), 0.3)

        found = sorted(filter(holds_bets, self.draft.free()), key=lambda p: not p.name.has("bet"))
        if self.draft.layout.format == "console":  # a program may say one bet back many times
            return sorted(found, key=lambda p: (not p.varies, not p.name.has("bet")))[:1]
        return found

    def settle_given(self) -> None:
        """Complete the wagers for which the user named some columns."""
        draft = self.draft
        for tag in dict.fromkeys(
            roles.parts(role)[1] for role in draft.layout.of_kind(*roles.MONEY)
        ):
            bet_role = roles.tagged("bet", tag)
            if not tag and draft.is_open("bet") and (columns := self.bet_columns()):
                draft.assign({"bet": columns[0].heading})
            if draft.layout.has(bet_role):
                bets = draft.parsers().bets(draft.rows.column(draft.layout.columns[bet_role]))
                self._settle(tag, self.wager(bets), self.numeric(), keep=True)
            elif tag:
                self._settle(tag, self.flat(tag), [], keep=True)

    def settle_column(self, profile: Profile) -> None:
        draft = self.draft
        tag = "" if draft.is_open("bet") else str(len(self.wagers) + 1)
        wager = self.wager(draft.parsers().bets(draft.rows.column(profile.heading)))
        near = [p for p in self.numeric() if _stem(p) == _stem(profile) != ""]
        near = self.numeric() if all(map(is_stake, near)) and not tag else near or self.numeric()
        if self._settle(tag, wager, near, keep=profile.name.has("bet", "stake")):
            draft.assign({roles.tagged("bet", tag): profile.heading})

    def settle_named_bets(self) -> None:
        """Columns such as "banker_payout" and "tie bet", which name their own bet."""
        by_bet: dict[str, list[Profile]] = {}
        for profile in self.numeric():
            bet = self.draft.book.find(_stem(profile))
            if bet and (is_stake(profile) or is_payout(profile)):
                by_bet.setdefault(bet.name.lower(), []).append(profile)
        for name, profiles in by_bet.items():
            staked = any(is_stake(p) and (p.varies or len(by_bet) > 1) for p in profiles)
            shared = [p for p in self.numeric() if is_stake(p) and not _stem(p)]
            if name not in self.wagers:
                self._settle(name, self.flat(name), [*profiles, *shared], keep=staked)

    def settle_coded_bets(self) -> None:
        """A bet may be a number from a menu. The money then shows which side each number is."""
        draft, numeric = self.draft, self.numeric()
        coded = [
            p
            for p in numeric
            if p.varies and set(p.values) <= set("0123") and len(p.values) <= len(MAIN_BETS)
        ]
        coded = [
            p for p in coded if not p.name.has("other", "result", "win", "lose") and not p.counts_up
        ]
        results = [p for p in numeric if is_payout(p) or not p.name.meanings]
        found = []
        for profile in coded[:2] if draft.is_open("bet") and not draft.layout.labels else ():
            others = [p for p in numeric if p is not profile and (p in results or is_stake(p))]
            for names in permutations(MAIN_BETS, len(profile.values)):
                labels = dict(zip(profile.values, names))
                bets = np.array([draft.book.number(labels.get(text, "")) for text in profile.texts])
                best = self._best(self.wager(bets), "", others)
                if (
                    best
                    and best[0].steady >= SURE
                    and best[0].near >= FITS
                    and best[0].convention not in roles.UPWARDS
                ):
                    found.append((best[0].merit, profile, labels))
        if found:
            _, profile, labels = max(found, key=lambda entry: entry[0])
            draft.change(labels=labels)
            draft.guess({"bet": profile.heading})
            draft.notes.append(
                f"The bets' numbers were matched to the money: {argument('labels', labels)}"
            )
            self.settle_given()

    def settle_flat_bet(self) -> None:
        """With no column of bets, the same bet may have been made on every coup."""
        given = [self.draft.profiles[h] for r, h in self.draft.given.items() if h and _is_result(r)]
        results = given or [p for p in self.numeric() if is_payout(p) and not p.name.side]
        columns = [*results, *(p for p in self.numeric() if is_stake(p))]
        found = {name: self._best(self.flat(name), "", columns) for name in MAIN_BETS if results}
        fitting = {n: best[0] for n, best in found.items() if best and best[0].steady >= AGREES}
        name = max(fitting, key=lambda name: fitting[name].merit, default=None)
        if name and (given or fitting[name].near >= MOSTLY_FITS):
            kept = {r: h for r, h in self.draft.layout.columns.items() if not _is_result(r)}
            own = {f"{r}:{name}": h for r, h in self.draft.layout.columns.items() if r not in kept}
            self.draft.change(columns=kept | own)
            if self._settle(name, self.flat(name), columns, keep=False):
                self.draft.guessed |= {profile.heading for profile in results}
                self.draft.notes.append(f"No column names the bet. The money fits {name}.")

    def _settle(self, tag: str, wager: Wager, columns: Sequence[Profile], *, keep: bool) -> bool:
        """Give a wager its stake and its result. With `keep`, it stands even with no result."""
        draft = self.draft
        best = self._best(wager, tag, columns)
        if best:
            fit, result, stake = best
            self._give(tag, result, fit)
            self._find_commission(tag, wager.staking(stake.amounts), result, fit)
        elif not keep:
            return False
        else:
            stake = next(
                self._stakes(tag, columns, None, wager), Stake(np.full(len(self.rows), np.nan))
            )
        if stake.heading and stake.heading != draft.layout.columns.get("stake"):
            own = bool(_stem(draft.profiles[stake.heading])) or not draft.is_open("stake")
            draft.assign({roles.tagged("stake", tag if own else ""): stake.heading})
        elif best and not stake.heading:
            draft.change(stake=f"{stake.amounts[0]:.15g}")
        self.wagers[tag] = wager.staking(stake.amounts)
        return True

    def _give(self, tag: str, result: Profile, fit: MoneyFit) -> None:
        others = {r: h for r, h in self.draft.layout.columns.items() if h != result.heading}
        if not is_payout(result):
            self.draft.guessed.add(result.heading)
        self.draft.change(columns=others | {roles.tagged(fit.convention, tag): result.heading})

    def _best(
        self, wager: Wager, tag: str, columns: Sequence[Profile]
    ) -> tuple[MoneyFit, Profile, Stake] | None:
        layout = self.draft.layout
        given = {
            r: h for r, h in layout.columns.items() if _is_result(r) and roles.parts(r)[1] == tag
        }
        options = [(self.draft.profiles[h], _conventions(r)) for r, h in given.items()][:1]
        if not given and not self.draft.is_open(roles.tagged("payout", tag)):
            return None
        found = []
        for result, conventions in options or [(p, roles.LEDGERS) for p in columns]:
            for stake in self._stakes(tag, columns, result, wager):
                fit = self._fit([wager.staking(stake.amounts)], result, conventions)
                if given or is_ledger(result, fit, stake):
                    found.append((fit, result, stake))
        return max(found, key=lambda entry: preference(*entry[:2]), default=None)

    def _stakes(
        self, tag: str, columns: Sequence[Profile], result: Profile | None, wager: Wager
    ) -> Iterator[Stake]:
        layout, profiles = self.draft.layout, self.draft.profiles
        own = layout.columns.get(roles.tagged("stake", tag)) or self.draft.given.get("stake")
        shared = [profiles[layout.columns["stake"]]] if layout.has("stake") else []
        named = [profiles[own]] if own else [p for p in columns if is_stake(p)] + shared
        unnamed = [p for p in columns if result and p.varies and not p.name.meanings]
        unnamed = [p for p in unnamed if (p.amounts > 0).mean() > FITS]
        for profile in named or unnamed:
            if profile is not result:
                yield Stake(
                    np.nan_to_num(profile.amounts) if tag else profile.amounts, profile.heading
                )
        if result and not named:
            yield from (Stake(np.full(len(self.rows), unit)) for unit in self._units(result, wager))

    def _units(self, result: Profile, wager: Wager) -> list[float]:
        """What a constant stake would be: one, or what a loss takes, or what a push gives back."""
        if self.draft.layout.stake:
            return [float(self.draft.layout.stake)]
        units, values = [1.0], result.amounts
        for shown, pays in [(values, -1), (values, 0), (np.diff(values, prepend=np.nan), -1)]:
            units += _commonest(np.abs(shown[wager.pays == pays]))
        units += _commonest(np.abs(np.diff(values, append=np.nan)[wager.pays == -1]))
        return [unit for unit in dict.fromkeys(units) if unit]

    def _fit(
        self, wagers: Sequence[Wager], result: Profile, conventions: Sequence[str]
    ) -> MoneyFit:
        if len(conventions) > 1 and not result.name.has("lose"):
            conventions = [convention for convention in conventions if convention != "lost"]
        fits = (MoneyTrial(wagers, result, c, self.evidence.again).fit() for c in conventions)
        # Upside down, wrong pays can look like other wrong pays, so only right ones are read so.
        fits = (
            fit
            for fit in fits
            if fit.convention not in roles.UPWARDS
            or fit.near >= MOSTLY_FITS
            or len(conventions) == 1
        )
        return max(fits, key=lambda fit: (fit.steady >= AGREES, fit.merit))

    def _find_commission(self, tag: str, wager: Wager, result: Profile, fit: MoneyFit) -> None:
        """A result may be shown before its commission, which then has a column of its own."""
        role = roles.tagged("commission", tag)
        due = wager.shown(fit.convention)
        for profile in self.numeric() if self.draft.is_open(role) else ():
            after = result.amounts - np.abs(np.nan_to_num(profile.amounts))
            exact = [np.isclose(shown, due, atol=0.006).sum() for shown in (after, result.amounts)]
            if profile.name.has("commission") and exact[0] > exact[1]:
                self.draft.assign({role: profile.heading})
                return

    def add_totals(self) -> None:
        """Further columns of results, for all the wagers together: a balance, say."""
        draft, wagers = self.draft, list(self.wagers.values())
        given = [(draft.profiles[h], r) for r, h in draft.layout.columns.items() if r == "payout"]
        # A figure that comes only once or twice belongs to a heading or a summary.
        filled = [p for p in self.numeric() if np.isfinite(p.amounts).sum() > 2]
        for profile, role in [*given, *((p, "") for p in filled)]:
            open_ones = [c for c in roles.LEDGERS if draft.is_open(c)]
            if set(open_ones) <= {"lost", *roles.UPWARDS} or (
                draft.given.get("payout") == "" and not role
            ):
                return
            fit = self._fit(wagers, profile, open_ones)
            first = not draft.layout.of_kind(*roles.LEDGERS)
            balance = profile.name.has("balance") and fit.convention in roles.RUNNING
            trusted = (first or balance) and is_ledger(profile, fit, Stake(wagers[0].stake, "-"))
            is_money = is_payout(profile) or (fit.exact > 0.5 and not steps_by_one(profile, fit))
            fits = fit.near >= FITS and is_money
            if role or trusted or fits:
                self._give("", profile, fit)


def _is_result(role: str) -> bool:
    return roles.parts(role)[0] in ("payout", *roles.LEDGERS)


def _conventions(role: str) -> Sequence[str]:
    kind = roles.parts(role)[0]
    return roles.LEDGERS if kind == "payout" else [kind]


def _commonest(values: Floats) -> list[float]:
    distinct, counts = np.unique(np.round(values[np.isfinite(values)], 9), return_counts=True)
    return [float(distinct[counts.argmax()])] if len(counts) else []


def _stem(profile: Profile) -> str:
    """A heading less its words for money: "dragon 7" from "dragon7_payout"."""
    words = re.findall(r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", profile.heading))
    if profile.heading.startswith("column "):
        return ""
    meanings = (read_name(word).meanings for word in words)
    return " ".join(w for w, m in zip(words, meanings) if not (m and m <= _MONEY_WORDS)).lower()
