"""Which columns hold the bets, their stakes and their results.

A guess is taken only if the ledger finds that it settles every bet. Money that is paid wrongly is
judged only where the bet, its stake and its result are all declared.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations, product

import numpy as np

from ...model.bets.catalogue import MAIN_BETS
from ...support.errors import argument
from ..read import cells, roles
from ..read.layout import Layout
from ..read.money import wagers_of
from ..read.names import BET, RESULT, STAKE, plain_name
from .draft import Draft, Profile
from .trial import LedgerOnTrial

_MOST_TRIED = 12  # columns
_USUAL = ("net", "returned", "winnings", "balance", "balance_before")  # ways to show a result
_WITH_WINS = set(roles.PER_BET) - {"lost"}
_BY_NAME = {"lost": ("lost",), "balance": ("balance", "balance_before"), "payout": _USUAL}
_WORDS = {"bet": BET, "stake": STAKE, "result": RESULT}


def find_bets(draft: Draft) -> None:
    if draft.given.get("bet") == "":
        return
    given = {h: role for role, h in draft.layout.columns.items() if _is_a_result(role)}
    draft.change(columns={r: h for r, h in draft.layout.columns.items() if h not in given})
    if draft.given.get("payout") == "":
        results = [draft.profiles[heading] for heading in given]
    else:
        results = [p for p in draft.unused() if p.heading in given or _may_be_a_result(p)]
    # A bet's own results are placed before any that are of all the bets together.
    results.sort(key=lambda p: (p.heading not in given, _is_a_sum(p), not _owner(p, "result")))
    results = results[:_MOST_TRIED]

    declared = _declared_wagers(draft)
    trial = _Trial(draft, given)
    wagers = layout = declared
    for guess in _guessed_wagers(draft, declared, results):
        settled = trial.with_those_that_settle(guess, results)
        if len(settled.of_kind(*roles.LEDGERS)) > len(layout.of_kind(*roles.LEDGERS)):
            wagers, layout = guess, settled
        left = [p for p in results if p.heading not in layout.columns.values()]
        is_enough = wagers.has("bet") or not any(map(_is_named, left))
        if not results or (is_enough and layout.of_kind(*roles.LEDGERS)):
            break
    is_declared = wagers == declared and bool(declared.of_kind("stake"))
    if is_declared:
        layout = trial.with_those_that_are_declared(layout, results)
    if draft.is_learnt and not layout.of_kind(*roles.LEDGERS):  # so nothing proves the stakes
        layout = layout.without(*set(layout.of_kind("stake")) - set(draft.given))
    draft.layout = layout
    ledgers = layout.of_kind(*roles.LEDGERS)
    draft.guessed = {r for r in ledgers if not (is_declared and trial.is_declared(r, layout))}
    if layout.labels != declared.labels:
        draft.notes.append(f"The money settles with {argument('labels', layout.labels)}")
    for heading in given.keys() - layout.columns.values():
        draft.doubts.setdefault(heading, "No bet and stake are declared, by which to judge it")


def _is_a_result(role: str) -> bool:
    return roles.parts(role)[0] in ("payout", *roles.LEDGERS)


def _is_a_sum(profile: Profile) -> bool:
    """Of two running sums, the first is taken for the balance."""
    return plain_name(profile.heading).startswith(("running", "cum", "total"))


def _is_named(profile: Profile) -> bool:
    return profile.words.has("payout", "balance", "win", "lose")


def _may_be_a_result(profile: Profile) -> bool:
    is_named = not profile.named_for.isdisjoint(_BY_NAME)
    is_a_count = profile.is_a_count or (profile.counts_up and profile.only_rises)
    is_a_bystander = is_a_count or profile.words.has("other", "id", "commission")
    return profile.numbers and (is_named or (profile.varies and not is_a_bystander))


def _owner(profile: Profile, kind: str) -> str | None:
    """Whose bet, stake or result a column is named for: "tie" for "tie_payout", "" for "payout"."""
    name, words = plain_name(profile.heading.replace("s.", ".")), _WORDS[kind]  # or "bets.tie"
    found = re.fullmatch(f"(.*?)(?:{words})", name) or re.fullmatch(f"(?:{words})(.*)", name)
    return found[1] if found else None


def _holds_bets(draft: Draft, profile: Profile) -> bool:
    labels = draft.layout.labels
    names_a_bet = profile.mostly(lambda text: draft.book.find(cells.labelled(text, labels)), 0.3)
    return names_a_bet and not profile.words.has("history") and len(profile.values) <= 50


def _stakes(draft: Draft) -> list[Profile]:
    """The columns that are named for the stake, and then any others that could be it."""
    numbers = [p for p in draft.free() if p.numbers]
    named = [p for p in numbers if p.words.has("stake", "bet", "amount")]
    others = [p for p in numbers if not p.words.meanings and (p.amounts > 0).mean() > 0.9]
    others = [p for p in others if not (p.varies and p.is_a_count)]
    return sorted(named or others, key=lambda p: "stake" not in p.named_for)[: _MOST_TRIED // 2]


def _declared_wagers(draft: Draft) -> Layout:
    """With each bet and stake that has a name: `bet`, `stake`, `tie_stake`, or `side_bet`."""
    chosen: dict[str, str] = {}
    bets = [p for p in draft.free() if _owner(p, "bet") is not None and _holds_bets(draft, p)]
    stakes = {_owner(p, "stake"): p for p in reversed(_stakes(draft))}
    for number, profile in enumerate(bets, 1):
        owner = _owner(profile, "bet")
        if owner == "" and draft.is_open("bet"):
            chosen.setdefault("bet", profile.heading)
        elif owner and owner in stakes and not draft.is_learnt:
            chosen[f"bet:{number}"] = profile.heading
            chosen[f"stake:{number}"] = stakes.pop(owner).heading
    if "" in stakes and draft.is_open("stake"):
        chosen["stake"] = stakes[""].heading
    owners = ((draft.book.find(owner or ""), p) for owner, p in stakes.items())
    own = {bet.name.lower(): profile for bet, profile in owners if bet}
    if len(own) > 1 or "player" not in own:  # the player may be whoever bets
        chosen |= {f"stake:{name}": p.heading for name, p in own.items()}
    return draft.layout.with_roles({r: h for r, h in chosen.items() if draft.is_open(r)})


def _guessed_wagers(draft: Draft, declared: Layout, results: list[Profile]) -> Iterator[Layout]:
    """The declared bets and stakes, and then each way to supply whichever is missing."""
    yield declared
    taken = set(declared.columns.values())
    bets = [declared]
    if not declared.has("bet"):
        columns = [p for p in draft.free() if p.heading not in taken]
        named = [p for p in columns if _holds_bets(draft, p)][:3]
        bets = [*(declared.with_roles({"bet": p.heading}) for p in named), declared]
        bets += [layout for profile in columns for layout in _in_code(declared, profile)][:12]
    stakes = [] if "stake" in draft.given else _stakes(draft)
    for layout, stake in product(bets, stakes):
        if stake.heading not in layout.columns.values() or layout != declared:
            others = {r: h for r, h in layout.columns.items() if h != stake.heading}
            yield replace(layout, columns=others | {"stake": stake.heading})
    if not declared.of_kind("stake"):
        for layout, amount in product(bets, _steady_stakes(results)):
            yield replace(layout, stake=f"{amount:.15g}")


def _in_code(layout: Layout, profile: Profile) -> Iterator[Layout]:
    """A bet may be a number from a menu."""
    codes = list(profile.values)
    if 1 < len(codes) <= len(MAIN_BETS) and set(codes) <= set("0123") and not layout.labels:
        for names in permutations(MAIN_BETS, len(codes)):
            labelled = replace(layout, labels=dict(zip(codes, names)))
            yield labelled.with_roles({"bet": profile.heading})


def _steady_stakes(results: list[Profile]) -> list[float]:
    """What a stake that never changes may be: one, or an amount that often comes and goes."""
    stakes = [1.0]
    for profile in results[:3]:
        for moves in (profile.amounts, np.diff(profile.amounts)):
            sizes = Counter(np.round(np.abs(moves[np.isfinite(moves) & (moves != 0)]), 9).tolist())
            stakes += [size for size, times in sizes.most_common(3) if times * 20 > len(moves)]
    return list(dict.fromkeys(stakes))


class _Trial:
    """Tries columns as some wagers' results. `given` has any roles that the user gave them."""

    def __init__(self, draft: Draft, given: dict[str, str]) -> None:
        self._draft, self._given = draft, given
        self._commissions = [p.heading for p in draft.named("commission") if p.varies][:1]

    def with_those_that_settle(self, layout: Layout, results: list[Profile]) -> Layout:
        for profile in results:
            for ledger in self._ledgers(layout, profile, roles.LEDGERS):
                if ledger.settles_every_bet() and self._is_beyond_doubt(ledger, profile):
                    layout = ledger.layout
                    break
        return layout

    def with_those_that_are_declared(self, layout: Layout, results: list[Profile]) -> Layout:
        """A name may not say how a result is shown, but the lost bets do."""
        is_settled = bool(layout.of_kind(*roles.LEDGERS))
        for profile in results:
            if profile.heading in self._draft.doubts:
                continue
            ledgers = self._ledgers(layout, profile, self._named_ways(profile))
            declared = [each for each in ledgers if self.is_declared(each.role, each.layout)]
            if is_settled and profile.heading not in self._given:
                # Beside a column that is right, another may show wins before their commission.
                declared = [each for each in declared if each.role not in _WITH_WINS]
            own_way = roles.parts(self._given.get(profile.heading, ""))[0]
            if own_way not in roles.LEDGERS:
                is_net = plain_name(profile.heading) == "net"
                nets = [each for each in declared if is_net and each.kind == "net"]
                declared = [each for each in declared if each.is_recognisable()] or nets
            if declared:
                layout = min(declared, key=LedgerOnTrial.distance).layout
        return layout

    def is_declared(self, role: str, layout: Layout) -> bool:
        """Whether a name makes a column all the bets' results, or those of a bet with its stake."""
        profile, tag = self._draft.profiles[layout.columns[role]], roles.parts(role)[1]
        if profile.heading in self._given:
            return tag == roles.parts(self._given[profile.heading])[1]
        if not self._named_ways(profile):
            return False
        if tag:
            return layout.has(f"stake:{tag}")
        return not profile.named_for.isdisjoint(_BY_NAME)

    def _named_ways(self, profile: Profile) -> Sequence[str]:
        if profile.heading in self._given:
            return _USUAL
        if self._draft.is_learnt or (profile.flags and "bet_result" in profile.named_for):
            return ()
        own = _USUAL if _owner(profile, "result") else ()
        return next((ways for name, ways in _BY_NAME.items() if name in profile.named_for), own)

    def _ledgers(
        self, layout: Layout, profile: Profile, ways: Sequence[str]
    ) -> Iterator[LedgerOnTrial]:
        """The column's ledger, for each way in which it may show each bet's results."""
        if profile.heading in layout.columns.values():
            return
        kind, _ = roles.parts(self._given.get(profile.heading, ""))
        ways = [kind] if kind in roles.LEDGERS else ways
        for tag, commission in product(self._tags(layout, profile), ["", *self._commissions]):
            rows = wagers = None
            for role in (roles.tagged(way, tag) for way in ways):
                if role in layout.columns or self._draft.given.get(role) == "":
                    continue
                tried = layout.with_roles({role: profile.heading})
                if commission and role not in roles.RUNNING:
                    tried = tried.with_roles({roles.tagged("commission", tag): commission})
                if rows is None or wagers is None:
                    rows = self._draft.evidence(tried)
                    rows, first = rows.where(rows.best_winner >= 0), role
                    wagers = wagers_of(rows, tried, self._draft.book)
                rows = replace(rows, extras={**rows.extras, role: rows.extras[first]})
                if len(rows) and (tag in wagers or (wagers and not tag)):
                    yield LedgerOnTrial(role, self._draft.reading(tried), rows, wagers)

    def _tags(self, layout: Layout, profile: Profile) -> list[str]:
        """With no column of bets, the same bet may have been made on every coup."""
        if tag := roles.parts(self._given.get(profile.heading, ""))[1]:
            return [tag]
        owner, tags = _owner(profile, "result"), []
        for role in layout.of_kind("bet"):
            if owner and _owner(self._draft.profiles[layout.columns[role]], "bet") == owner:
                tags.append(roles.parts(role)[1])
        named = [bet.name.lower()] if owner and (bet := self._draft.book.find(owner)) else []
        has_bets = any(":" in role for role in layout.of_kind(*roles.MONEY))
        if layout.has("bet"):
            return [*tags, "", *named]
        return [*tags, *named, *([""] if has_bets else MAIN_BETS)]

    def _is_beyond_doubt(self, ledger: LedgerOnTrial, profile: Profile) -> bool:
        """Some ways of showing a result make a wrong pay look like the right pay of another bet."""
        if ledger.kind == "lost":  # what one side loses, the other wins at even money
            is_told = profile.words.has("lose") or profile.heading in self._given
            return (is_told or ledger.layout.has("bet")) and not profile.has_both_signs
        if ledger.role in (f"{kind}:player" for kind in roles.UPWARDS):  # or Banker at even money
            return profile.heading in self._given
        if ledger.kind != "returned_or_lost" or ledger.kinds_of_return > 1:
            return True
        if self._given.get(profile.heading, "payout") != "payout":
            return True
        if plain_name(profile.heading) != "net":
            self._draft.doubts[profile.heading] = (
                "Its wins are one stake too high, unless they include the stake that comes back. "
                f"Give its role with {argument('columns')}: returned_or_lost if they do, and net "
                "if they do not"
            )
        return False
