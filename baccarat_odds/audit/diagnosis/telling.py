"""A diagnosis in words: a finding for each cause, and for whatever no known fault explains."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Flags, Ints, winners_of
from ...model.cards import BASE, SIDES, WINNERS
from ...model.drawing import spans
from ...model.seats import BANKER, PLAYER, THIRDS
from ...support.parts import parted
from ..findings import Finding, Frequency, Place
from .causes import FEWEST, ROWS, Diagnosis, changed_by
from .cells import SPOTS, TABLE_SPOTS, played_wrongly, spot_numbers, way_of
from .conduct import PLAYER_TOTAL, WINNER
from .faults import Fault, given_wrongly

_TO_CROWD = 30  # different coups, which chance would never put among the same half of the totals


class Shown(NamedTuple):
    fault: Fault
    wrong: Flags  # the coups that show it
    seen: Flags  # and those that could have
    is_explained: bool = False  # whether it is a cause that was found, and not just what was seen


def findings_of(found: Diagnosis, place: Place) -> list[Finding]:
    left = found.left & found.misses
    kinds = [_stray_draws, _wrong_totals, _wrong_winners] if left.any() else []
    others = (shown for kind in kinds for shown in kind(found, left))
    findings = [
        _finding(found, each, place) for each in (*_explained(found), *others) if each.wrong.any()
    ]
    return sorted(findings, key=lambda finding: (finding.steady is False, -(finding.count or 0)))


def _finding(found: Diagnosis, shown: Shown, place: Place) -> Finding:
    fault, wrong, seen, is_explained = shown
    coups, rows = found.coups, np.flatnonzero(wrong)
    first = int(rows[coups.lines[rows].argmin()])
    times, out_of = (int(coups.times[chosen].sum()) for chosen in (wrong, seen | wrong))
    line, may_be_more = int(coups.lines[first]), found.is_blurred and fault.aspect != "draws"
    frequency = Frequency(times, out_of, line, may_be_more, is_explained, fault.cells)
    # The example is a coup with as few other errors as may be.
    needs_another = coups.take(rows).misses(fault.change(found.right)).any(axis=0)
    errors = found.misses[:, rows].sum(axis=0)
    plain = int(rows[np.lexsort([coups.lines[rows], errors, needs_another])[0]])
    aspects = [fault.aspect, *ROWS]
    check = next((a for a in aspects if found.misses[ROWS[a], plain].any()), fault.aspect)
    where = "" if plain == first else f" at {place(int(coups.lines[plain]))}"
    example = f"Logged{where}: {coups.example(plain, found.right, of_the_draws=check == 'draws')}"
    return frequency.finding(place, check, fault.name, fault.description, fault.rule, example)


def _explained(found: Diagnosis) -> Iterator[Shown]:
    """A fault could have shown in the coups that belie it."""
    of_totals = [guess for guess in found.chosen if guess.fault.aspect == "totals"]
    for guesses in found.causes:
        fault = guesses[0].fault._replace(change=partial(changed_by, guesses), cells=len(guesses))
        if spots := [guess.spot for guess in guesses if guess.spot]:
            what = played_wrongly(spots, found.drawing)[0]
            is_misread = found.conduct.reads not in ("third", "second") and " against " in what
            if is_misread or found.conduct.miscounts:
                what += ", by the program's own reckoning"
            fault = fault._replace(description=what)
        if verdicts := [guess.fault.verdict for guess in guesses if guess.fault.verdict]:
            fault = fault._replace(description=given_wrongly(verdicts))
        # A hand's cell is the one that the dealer took it to be in.
        sums = [] if fault.aspect == "totals" else of_totals
        others = [guess for guess in found.chosen if guess not in guesses]
        dealers = map(found.conduct_with, [others, sums, sums + guesses])
        without, before, after = map(found.coups.misses, dealers)
        explained = ((without | before & ~after) & ~found.left).any(0) & found.illegal
        belied = (found.left & ~without).any(axis=0)
        yield Shown(fault, np.asarray(explained), np.asarray(belied), is_explained=True)


def _stray_draws(found: Diagnosis, left: Flags) -> Iterator[Shown]:
    coups, wrong_draws = found.coups, left[ROWS["draws"]]
    if found.is_blurred:
        what = "A wrong draw was not traced to the other findings"
        fault = Fault("stray-draws", what, rule="mend those first, as it may still come of them")
        yield Shown(fault, np.asarray(wrong_draws.any(axis=0)), coups.has_cards)
        return
    numbers, drew = spot_numbers(found.played, found.conduct), found.played[list(THIRDS)] >= 0
    missed = np.unique(numbers[wrong_draws]).tolist()
    for alike in parted(missed, lambda number: way_of(SPOTS[number], found.drawing)):
        there, spots = np.isin(numbers, alike) & coups.has_cards, [SPOTS[n] for n in alike]
        what, rule = played_wrongly(spots, found.drawing)
        # Some may be explained by another fault, and are counted all the same.
        alike_in_the_log = (drew != spots[0].draws(found.drawing)) & found.misses[ROWS["draws"]]
        new, wrong, seen = np.any([there & wrong_draws, there & alike_in_the_log, there], axis=1)
        is_steady = coups.times[wrong].sum() == coups.times[seen].sum() >= FEWEST["draws"]
        cause = "wrong-cell" if is_steady and spots[0] in TABLE_SPOTS else "stray-draws"
        fault = Fault(cause, what, rule=rule, cells=len(spots))
        yield _narrowed(found, Shown(fault, wrong, seen), new, SIDES.index(spots[0].hand))


def _wrong_totals(found: Diagnosis, left: Flags) -> Iterator[Shown]:
    dealt = found.played[PLAYER[0]] >= 0
    for side, wrong, totals in zip(SIDES, left[PLAYER_TOTAL:], found.coups.totals):
        flaw = "does not fit its cards" if dealt[wrong].any() else "is above 9"
        what = f"{side.title()}'s total {flaw}"
        rule = "a total is the sum's last digit, and every card that is drawn must be logged"
        yield Shown(Fault("wrong-total", what, aspect="totals", rule=rule), wrong, totals >= 0)


def _wrong_winners(found: Diagnosis, left: Flags) -> Iterator[Shown]:
    coups, cards = found.coups, found.played
    totals = np.where(cards[PLAYER[0]] >= 0, found.right.totals(list(cards)), coups.totals % BASE)
    follows_a_wrong_total = left[ROWS["totals"]].any(axis=0) & (coups.totals >= 0).all(axis=0)
    follows_a_wrong_total &= coups.winner == winners_of(*coups.totals % BASE)
    for number, name in enumerate(WINNERS):
        ought = (winners_of(*totals) == number) & (coups.winner >= 0) & ~follows_a_wrong_total
        new = left[WINNER] & ought
        wrong = found.misses[WINNER] & ought & new.any()
        named = " or ".join(WINNERS[n] for n in np.unique(coups.winner[wrong]))
        what = f"{'A tie' if name == 'tie' else f'A {name.title()} win'} was logged as {named}"
        fault = Fault("wrong-winner", what, aspect="winner", rule="the higher total wins")
        yield _narrowed(found, Shown(fault, wrong, ought), new, len(SIDES))


def _decides(values: Ints, own: Ints, shown: Shown) -> bool:
    """Whether these always tell if a hand goes wrong, where its own total does not."""
    wrong, right = shown.wrong, shown.seen & ~shown.wrong
    is_open = np.isin(own, own[wrong]) & np.isin(own, own[right])
    cases = values.astype(int) * BASE + own
    wrong_cases, right_cases = cases[is_open & wrong], cases[is_open & right]
    are_enough = min(len(wrong_cases), len(right_cases)) >= _TO_CROWD
    return are_enough and not np.isin(wrong_cases, right_cases).any()


def _narrowed(found: Diagnosis, shown: Shown, new: Flags, turns: int) -> Shown:
    """With the total that best tells when `new` errors come, of those known after some turns."""
    (fault, wrong, seen, _), seats = shown, list(found.played)
    is_plain = not found.is_blurred and found.coups.has_cards[seen].all()
    if not (is_plain and new.any() and (seen & ~wrong).any()):
        return shown
    starts, finals = found.right.starts(seats), found.right.totals(seats)[:turns]
    known = {f"{side.title()}'s two-card total": start for side, start in zip(SIDES, starts)}
    known |= {f"{side.title()}'s final total": final for side, final in zip(SIDES, finals)}
    sums = (found.right.sum_of(seats[first : first + 2]) for first in (PLAYER[0], BANKER[0]))
    known |= {f"the sum of {side.title()}'s first two cards": s for side, s in zip(SIDES, sums)}
    known["the gap between the two-card totals"] = np.abs(starts[0] - starts[1])
    ways = [(words, seen & np.isin(values, values[new])) for words, values in known.items()]
    for words, among in sorted(ways, key=lambda way: way[1].sum()):
        some, others = spans(np.unique(known[words][new]).tolist()), (seen & ~among).sum()
        is_just = wrong[among].all() and min(among.sum(), others) >= FEWEST["draws"]
        keeps_to = new.sum() >= _TO_CROWD and others >= among.sum() and "," not in some
        if is_just or keeps_to:
            what = f"{fault.description}, where {words} was {some}"
            return Shown(fault._replace(description=what), wrong & among, among)
    if turns < len(SIDES):  # of a draw
        deciding = [words for words in known if _decides(known[words], starts[turns], shown)]
        if deciding:
            rule = f"{fault.rule}. Here it turns on his own total and {deciding[0]}"
            fault = fault._replace(rule=rule)
    if explained := int(found.coups.times[wrong & ~new].sum()):
        fault = fault._replace(rule=f"{fault.rule}. Another finding explains {explained:,} of them")
    return Shown(fault, wrong, seen)
