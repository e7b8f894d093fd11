"""Which columns hold the totals and the winner, and which only say the same again."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, permutations

import numpy as np

from ...engine.arrays import Ints, winners_of
from ...model.cards import BASE, SIDES, WINNERS
from ...model.seats import TIE
from ...support.errors import InputError, argument, listed
from ..read import cells, echoes, roles
from ..read.options import AmbiguityError
from ..read.reshape import grows
from .draft import AGREES, SURE, Draft, agreement, plainest, steadiness
from .profile import Profile
from .remedies import name_the_roles, tried_columns

_HIGHEST_SUM = 30  # of three cards; a tally for a shoe runs higher
_TIES = 0.1  # about their share of the coups
_MOST_TRIED = 8  # columns
_ECHO_SLIPS = 0.1  # the share of rows in which an echo may differ, and still be taken for one
_MARK_SLIPS = 0.3  # the same, as a share of the marks that a column makes
_FEWEST_FOR_CODES = 8  # coups


def find_totals(draft: Draft) -> None:
    evidence = draft.evidence()
    for role, side, implied in zip(roles.TOTALS, SIDES, evidence.best_totals):
        if draft.is_open(role) and (found := _total_of(draft, side, implied)):
            (draft.assign if found.name.side else draft.guess)({role: found.heading})
    if draft.layout.has_cards:
        return
    if draft.is_open(*roles.TOTALS):
        _unnamed_totals(draft)
    lone = [role for role in roles.TOTALS if draft.layout.has(role)]
    if len(lone) == 1:
        if lone[0] in draft.given:
            raise InputError(f"{argument('columns')} gives {lone[0]} alone. Give both totals.")
        draft.change(columns={r: h for r, h in draft.layout.columns.items() if r not in lone})


def _total_of(draft: Draft, side: str, implied: Ints) -> Profile | None:
    candidates = [p for p in draft.free() if p.totals and p.name.side in (side, None)]
    named = [p for p in candidates if p.name.side and names_a_total(draft, p)]
    named = [p for p in named if not p.name.has("start")]
    agreeing = [p for p in candidates if agreement(draft.totals(p), implied) >= AGREES and p.varies]
    return plainest([p for p in named if p in agreeing] or named or agreeing)


def names_a_total(draft: Draft, profile: Profile) -> bool:
    """Under a bare "Banker", 35 could be a tally and 7 a total."""
    name = profile.name
    unfit = name.has("other", "bet", "win", "count", "share", "id", "result") or name.is_money
    if unfit or name.number is not None or (profile.counts_up and len(profile.texts) > 12):
        return False
    if not (name.has("total") or name.only(name.side or "", "hand", "start")):
        return False
    if profile.mostly(lambda text: cells.total(text) < BASE, SURE):
        return name.has("total") or not profile.flags
    sums = profile.mostly(lambda text: cells.total(text) <= _HIGHEST_SUM, SURE)
    beside_a_result = draft.layout.has_cards or any(
        p.winners or p.name.has("result") for p in draft.profiles.values()
    )
    return sums and (name.has("total") or beside_a_result)


def _unnamed_totals(draft: Draft) -> None:
    """Two columns of digits are totals if the higher names the winner."""
    digits = [p for p in draft.free() if p.digits and not p.name.meanings - {"total"}][:_MOST_TRIED]
    logged = [draft.winners(p) for p in draft.profiles.values() if p.winners]
    fits = {
        (a.heading, b.heading): max(
            (agreement(w, winners_of(draft.totals(a), draft.totals(b))) for w in logged), default=0
        )
        for a, b in permutations(digits, 2)
    }
    if not fits:
        return
    best = dict(zip(roles.TOTALS, max(fits, key=fits.__getitem__)))
    if max(fits.values()) >= AGREES:
        draft.guess(best)
        draft.notes.append(f"The totals were placed by the winners: {draft.option(best)}")
    elif not logged and len(digits) == len(SIDES) and not any(p.name.side for p in draft.free()):
        option = tried_columns(draft, best)
        raise AmbiguityError(
            f"{listed(p.seen() for p in digits)} look like totals, and nothing says whose. "
            + (f"If Player's come first, pass {option}" if option else name_the_roles()),
            "totals",
        )


def names_the_winner(profile: Profile) -> bool:
    name = profile.name
    return name.has("result", "win") and not name.has("other", "bet", "stake", "history")


def find_winner(draft: Draft) -> None:
    if not draft.is_open("winner") or draft.layout.has("road"):
        return
    implied = draft.evidence().implied_winner
    columns = [p for p in draft.free() if p.winners]
    named = [p for p in columns if names_the_winner(p)]
    if (implied >= 0).any():
        agreeing = [p for p in columns if agreement(draft.winners(p), implied) >= AGREES]
        plain = [p for p in named if not p.name.strange]
        found = plainest([p for p in plain if p in agreeing] or plain or agreeing or named)
        found = found or _coded_winner(draft, implied)
    else:
        unnamed = [p for p in columns if not p.name.has("other", "bet", "stake", "history")]
        last_resort = [p for p in columns if p.name.has("result")]
        found = _only_one(
            draft, named or [p for p in unnamed if p.varies] or unnamed or last_resort
        )
    if found:
        draft.assign({"winner": found.heading})


def _only_one(draft: Draft, columns: list[Profile]) -> Profile | None:
    def rank(profile: Profile) -> tuple[bool, tuple[bool, bool, int]]:
        return not profile.name.has("result"), profile.name.vagueness

    columns = [p for p in columns if not any(lags(draft, p, other) for other in columns)]
    if not columns:
        return None
    first, *rest = sorted(columns, key=rank)
    rivals = [p for p in rest if rank(p) == rank(first)]
    rivals = [p for p in rivals if agreement(draft.winners(p), draft.winners(first)) < SURE]
    if rivals:
        likeliest = min(
            [first, *rivals], key=lambda p: abs((draft.winners(p) == TIE).mean() - _TIES)
        )
        one_of_many = len(rivals) > _MOST_TRIED  # then each row is a run of coups
        option = "" if one_of_many else tried_columns(draft, {"winner": likeliest.heading})
        raise AmbiguityError(
            f"Columns {listed(p.seen() for p in [first, *rivals[:3]])} could each be the winner. "
            + (f"Say which, as in {option}" if option else name_the_roles())
        )
    return first


def lags(draft: Draft, column: Profile, other: Profile) -> bool:
    """Whether a column only repeats another's winners, a few rows late."""
    ours, theirs = draft.winners(column), draft.winners(other)
    fits = (agreement(ours[late:], theirs[:-late]) >= SURE for late in (1, 2, 3))
    return column is not other and len(ours) > _FEWEST_FOR_CODES and any(fits)


def _coded_winner(draft: Draft, implied: Ints) -> Profile | None:
    """A column with a code of its own for each winner that the cards or totals imply."""
    known = implied >= 0
    for profile in draft.free() if known.sum() >= _FEWEST_FOR_CODES else ():
        keys = np.array([cells.label_key(text) for text in profile.texts])[known]
        codes, numbers = np.unique(keys, return_inverse=True)
        unfit = profile.name.is_money or profile.name.has("other", "bet") or profile.name.side
        if unfit or len(codes) != len(WINNERS) or steadiness(implied[known], numbers) < SURE:
            continue
        sides = [np.bincount(implied[known][numbers == n]).argmax() for n in range(len(codes))]
        if len(set(sides)) == len(WINNERS) and not set(codes) & set(draft.layout.labels):
            labels = {str(code): WINNERS[side] for code, side in zip(codes, sides)}
            draft.change(labels={**draft.layout.labels, **labels})
            draft.notes.append(
                f"The codes in {profile.heading!r} were matched to the totals, so a swap of two "
                f"would not show: {argument('labels', labels)}"
            )
            return profile
    return None


def find_road(draft: Draft) -> None:
    whole_lines = draft.layout.format == "delimited" and draft.layout.width == 1  # another format's
    if draft.layout.strength == "nothing" and draft.is_open("road") and not whole_lines:
        roads = (p for p in draft.free() if not p.name.side and not p.name.has("other", "bet"))
        if found := plainest(p for p in roads if p.roads):
            draft.assign({"road": found.heading})
    if draft.layout.has("road"):
        texts = draft.profiles[draft.layout.columns["road"]].texts
        roads_read = [
            road for text in texts[:300] if (road := cells.road(text, draft.layout.labels))
        ]
        grown = sum(grows(*two) for two in pairwise(roads_read))
        if grown > 1 and grown * 2 > len(roads_read):
            draft.change(snapshots=True)
            draft.notes.append("Each road repeats the one before, so each coup was counted once.")


def find_echoes(draft: Draft) -> None:
    """Columns that repeat what the others say are checked too."""
    evidence = draft.evidence()
    facts = echoes.Facts(evidence, draft.layout, draft.book)
    winner = [draft.profiles[draft.layout.columns["winner"]]] if draft.layout.has("winner") else []
    for profile in [*draft.free(), *filter(mentions_naturals, winner)]:
        for kind, by_name in _echo_kinds(draft, profile):
            if draft.given.get(kind) == "" and roles.is_echo(kind):
                break
            role = _next_role(draft, kind)
            trial = {**draft.layout.columns, role: profile.heading}
            logged = draft.evidence(replace(draft.layout, columns=trial))
            checked, wrong = facts.compare(role, logged.extras[role])
            is_a_mark = roles.parts(kind)[0] in roles.MARKS  # so rare that only those made can tell
            allowed = (
                _MARK_SLIPS * (logged.extras[role] == 1) if is_a_mark else _ECHO_SLIPS * checked
            )
            if checked.any() and (by_name or wrong.sum() <= allowed.sum()):
                draft.assign({role: profile.heading})
                break


def _echo_kinds(draft: Draft, profile: Profile) -> Iterator[tuple[str, bool]]:
    """What a column might repeat, and whether its name alone says that it does."""
    name = profile.name
    if mark := mark_named(draft, profile):
        yield mark, mark in roles.PAIRS and not name.strange and draft.layout.format != "console"
        if mark == "says_natural":
            return
    if name.has("other", "history") or not profile.varies:
        return
    if counts_a_side(profile):
        yield roles.SO_FAR[WINNERS.index(name.side)], False
    if profile.winners and not name.has("bet", "stake"):
        yield "winner", False
    elif profile.flags and name.side and name.only(name.side, "win", "result", "hand"):
        yield roles.FLAGS[WINNERS.index(name.side)], False
    elif profile.flags and not name.side and name.has("result", "win"):
        if may_be_a_net(draft, profile):
            return
        yield "bet_result", False
    elif name.side in SIDES and profile.totals and names_a_total(draft, profile):
        yield f"{name.side}_total", False
        yield f"{name.side}_start", name.has("start")
    elif draft.layout.has_cards and (
        profile.surely_cards or (name.has("card", "hand") and profile.any_cards)
    ):
        yield "cards", False


def may_be_a_net(draft: Draft, profile: Profile) -> bool:
    """Beside stakes of 1 and no other money, results of 1 and -1 may be what was paid."""
    stakes = draft.evidence().extras.get("stake")
    if stakes is None or draft.layout.of_kind(*roles.LEDGERS):
        return False
    return bool((stakes == 1).all() and (profile.amounts == -1).any())


def mark_named(draft: Draft, profile: Profile) -> str:
    """The role of a column that marks pairs, naturals or a side bet's wins; nothing for another."""
    name = profile.name
    if not profile.flags:
        return "says_natural" * mentions_naturals(profile)
    if name.meanings <= {*SIDES, "other", "pair", "natural", "hand", "win"}:
        if name.has("pair") and not name.has("natural", "win") and not name.strange:
            return f"{name.side}_pair" if name.side else "mark:either-pair"
        if name.has("natural") and not name.has("pair"):
            return f"{name.side}_natural" if name.side else "natural"
    bet = draft.book.find(re.sub(r"(?i)^(is|has)|hit$", "", profile.heading))
    is_a_side_bet = bet and not name.has("bet") and bet not in draft.book.bets[: len(WINNERS)]
    return f"mark:{bet.name}" if bet and is_a_side_bet else ""


def mentions_naturals(profile: Profile) -> bool:
    return not profile.name.has("bet") and 1 in map(cells.says_natural, profile.values)


def counts_a_side(profile: Profile) -> bool:
    """Whether a column is named for a side's wins, and counts up."""
    name = profile.name
    said = name.side and name.only(name.side, "win", "count", "total", "balance")
    return bool(said) and profile.counts_up and len(profile.values) > len(WINNERS)


def find_winner_by_the_bet(draft: Draft) -> None:
    """A bet and its result give the winner, if ties are told from losses."""
    if draft.layout.strength != "nothing" or not draft.is_open("bet_result"):
        return
    bets = [p.heading for p in draft.free() if p.winners and p.name.has("bet")]
    bets = [draft.layout.columns["bet"]] if draft.layout.has("bet") else bets
    for profile in draft.free() if bets else ():
        fates = set(map(cells.fate, profile.values))
        if profile.flags and fates >= {cells.WON, cells.PUSHED, cells.LOST}:
            draft.assign({"bet": bets[0], "bet_result": profile.heading})
            draft.notes.append("Each winner was worked out from the bet and its result.")
            return


def _next_role(draft: Draft, kind: str) -> str:
    tags = map(str, range(2, len(draft.profiles) + 3))
    choices = [kind] * roles.is_echo(kind) + [roles.tagged(kind, tag) for tag in tags]
    return next(role for role in choices if draft.is_open(role))
