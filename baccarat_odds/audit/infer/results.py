"""Which columns hold the totals and the winner."""

from itertools import pairwise, permutations

import numpy as np

from ...engine.arrays import Ints, points_of, sizes_of, winners_of
from ...model.cards import BASE, FEWEST_CARDS, NATURAL, SIDES, WINNERS
from ...model.seats import BANKER, PLAYER, TIE
from ...support.errors import InputError, argument, listed, quoted
from ..read import cells, roles
from ..read.account import Account
from ..read.decode import Decoder
from ..read.layout import Layout
from ..read.names import is_bare
from ..read.options import UnclearLogError
from ..read.reshape import grows
from ..statistics import are_independent
from .draft import FEW_SLIPS, Draft, Profile, agrees, steadiness

_HIGHEST_SUM = 30  # of three cards; a tally for a shoe runs higher
_MOST_TRIED = 8  # columns
_MOST_CODES = 6
_OFTEN = 0.1  # of the coups
_FEWEST = 8  # coups, which can prove what codes mean
_FEWEST_TOLD = 13  # coups; fewer winners in sentences may be the labels of a summary


def find_totals(draft: Draft) -> None:
    if not draft.layout.has_cards:
        _totals_alone(draft)
        return
    coups = draft.evidence()
    for role, side, seats, implied in zip(roles.TOTALS, SIDES, (PLAYER, BANKER), coups.best_totals):
        sums = np.where(coups.has_cards, points_of(coups.cards[list(seats)]).sum(axis=0), -1)
        others = [p for p in draft.free() if p.totals and p.words.side in (side, None)]
        _find_beside(draft, role, others, implied, sums)


def find_winner(draft: Draft) -> None:
    if not draft.is_open("winner") or draft.layout.has("road"):
        return
    if draft.layout.strength not in ("cards", "totals"):
        _winner_alone(draft)
        return
    coups = draft.evidence()
    implied, totals = coups.implied_winner, coups.best_totals[0] * BASE + coups.best_totals[1]
    others = [p for p in draft.free() if p.winners or not p.flags]
    has_a_draw = sizes_of(coups.codes) > FEWEST_CARDS  # since a winner may go by naturals too
    _find_beside(draft, "winner", others, implied, 2 * totals + has_a_draw)
    if draft.is_open("winner") and (implied >= 0).sum() >= _FEWEST:
        _winner_in_code(draft, implied)


def _find_beside(
    draft: Draft, role: str, others: list[Profile], implied: Ints, cases: Ints
) -> None:
    """A column that agrees with what is implied; or else one that is named for it.

    A name is believed even where its column disagrees, since that is what a fault looks like.
    One that was learnt is believed only if the column follows each case without fail.
    """
    read = draft.winners if role == "winner" else draft.totals

    def is_proved(profile: Profile) -> bool:
        return agrees(read(profile), implied, 0 if draft.is_learnt else FEW_SLIPS)

    def is_believed(profile: Profile) -> bool:
        logged = read(profile)
        both = (logged >= 0) & (implied >= 0)
        is_steady = steadiness(logged[both], cases[both]) == 1 and np.ptp(logged[both]) > 0
        return not draft.is_learnt or bool(is_steady and (logged != implied)[both].sum() > 2)

    named = _named(draft, role)
    found = [*filter(is_proved, named), *filter(is_believed, named), *filter(is_proved, others)]
    if role != "winner":  # under a total's name there may be the starting total
        found.sort(key=lambda profile: not is_proved(profile))
    if found and draft.is_open(role):
        draft.assign({role: found[0].heading})


def _named(draft: Draft, role: str) -> list[Profile]:
    """Under a bare "Banker", 35 could be a tally and 7 a total."""

    def holds_totals(profile: Profile) -> bool:
        is_a_count = profile.counts_up and len(profile.texts) > 12
        if is_a_count or not (profile.totals and profile.varies):
            return False
        if profile.words.has("total") or draft.layout.has_cards:
            return profile.mostly(lambda text: cells.total(text) <= _HIGHEST_SUM, 0.95)
        return profile.digits

    return [p for p in draft.named(role) if (p.winners if role == "winner" else holds_totals(p))]


def _totals_alone(draft: Draft) -> None:
    """Two columns are totals by their names, or because the higher always names the winner."""
    given = [role for role in roles.TOTALS if draft.layout.has(role)]
    if draft.is_learnt and draft.doubts:  # with its hands unproved, so is all the rest
        return
    if len(given) == len(SIDES) or any(draft.given.get(role) == "" for role in roles.TOTALS):
        return
    named = [[draft.column(r)] if r in given else _named(draft, r) for r in roles.TOTALS]
    digits = [p for p in draft.free() if p.digits][:_MOST_TRIED]
    pairs = [(named[0][0], named[1][0])] if all(named) else []
    guesses = [] if given else list(permutations(digits, 2))
    guesses = [two for two in guesses if all(p.words.side in (s, None) for p, s in zip(two, SIDES))]
    logged = [draft.winners(p) for p in draft.profiles.values() if p.winners]

    def implied_by(two: tuple[Profile, ...], *, least: int = 0) -> Ints:
        totals = np.array(list(map(draft.totals, two)))
        is_known = (totals.min(axis=0) >= 0) & (totals.max(axis=0) >= least)
        return np.where(is_known, winners_of(*totals), -1)

    def are_starts(two: tuple[Profile, ...]) -> bool:
        """Totals of two cards name the winner of each natural, and often miss the others'."""
        of_naturals = (w for w in logged if agrees(w, implied_by(two, least=NATURAL)))
        return any(not agrees(winners, implied_by(two), _OFTEN) for winners in of_naturals)

    def is_proved(two: tuple[Profile, ...]) -> bool:
        implied = implied_by(two)
        if draft.is_learnt and not logged:
            return bool((implied >= 0).all()) and _fit_the_odds(draft, implied)
        # In sentences, totals that decide a coup and have no winner may be of one told twice.
        is_decided = (implied >= 0) & (implied != TIE) & draft.is_learnt
        whole = (w for w in logged if (is_decided & (w < 0)).sum() <= _OFTEN * is_decided.sum())
        return any(agrees(winners, implied) for winners in whole)

    are_declared = pairs and not draft.is_learnt and (given or not are_starts(pairs[0]))
    found = pairs if are_declared else [two for two in pairs + guesses if is_proved(two)]
    if found:
        draft.assign({role: profile.heading for role, profile in zip(roles.TOTALS, found[0])})
    elif given:
        raise InputError(f"The log gives {given[0]} alone. Give both totals.")
    elif pairs:
        why = "Its totals could not be read for certain"
        draft.doubts |= dict.fromkeys((profile.heading for profile in pairs[0]), why)


def _winner_in_code(draft: Draft, implied: Ints) -> None:
    """A column with a code of its own for each winner that the cards or totals imply."""
    known = implied >= 0
    for profile in draft.free():
        keys = np.array([cells.label_key(text) for text in profile.texts])[known].tolist()
        pairs = set(zip(keys, implied[known].tolist()))
        labels = {code: WINNERS[side] for code, side in sorted(pairs)}
        is_one_to_one = len(pairs) == len(labels) == len(set(labels.values())) == len(WINNERS)
        is_money = profile.words.is_money or (profile.amounts < -1).any()
        is_unfit = is_money or profile.words.has("other", "bet") or profile.words.side
        if is_one_to_one and not (is_unfit or profile.winners or labels.keys() & profile.labels):
            draft.change(labels={**draft.layout.labels, **labels})
            draft.assign({"winner": profile.heading})
            draft.notes.append(
                f"The codes in {profile.heading!r} were matched to the totals, so a swap of two "
                f"would not show: {argument('labels', labels)}"
            )
            return


def _winner_alone(draft: Draft) -> None:
    """With nothing to agree with, winners that no name declares are proved only by the odds."""
    if draft.is_learnt and draft.doubts:
        return
    columns = [p for p in draft.free() if p.winners and "bet" not in p.named_for]
    named = [profile for profile in columns if "winner" in profile.named_for]
    unnamed = [p for p in columns if p.varies and not p.words.has("bet", "stake", "history")]
    unnamed = [p for p in unnamed if not p.words.has("other")] or unnamed
    choices = [{"winner": profile.heading} for profile in named or unnamed] or _by_the_bet(draft)
    if len({draft.evidence(draft.layout.with_roles(c)).winner.tobytes() for c in choices}) > 1:
        headings = [choice["winner"] for choice in choices]
        why = f"Columns {listed(map(quoted, headings[:4]))} could each be the winner"
        draft.doubts |= dict.fromkeys(headings, why)
    elif not choices:
        _ask_about_codes(draft)
    elif _labels_a_summary(draft, layout := draft.layout.with_roles(choices[0])):
        return
    elif _is_declared(draft, choices[0]) or _are_as_dealt(draft, layout):
        draft.assign(choices[0])
    else:
        why = "Nothing that was read proves who won each coup"
        draft.doubts |= dict.fromkeys(choices[0].values(), why)


def _is_declared(draft: Draft, choice: dict[str, str]) -> bool:
    are_named = all(role in draft.profiles[h].named_for for role, h in choice.items())
    return not draft.is_learnt and (are_named or len(draft.profiles) == 1)


def _labels_a_summary(draft: Draft, layout: Layout) -> bool:
    winners = draft.evidence(layout).winner
    winners = winners[winners >= 0]
    has_figures = any(p.tallies and not p.counts_up for p in draft.free())
    is_each_once = len(set(winners.tolist())) == len(winners)
    is_declared = _is_declared(draft, dict(layout.columns)) and not draft.named("count")
    may_be_labels = has_figures and (is_each_once or not is_declared)
    return len(winners) < _FEWEST_TOLD and (draft.is_learnt or may_be_labels)


def _by_the_bet(draft: Draft) -> list[dict[str, str]]:
    """A bet and its result give the winner, if ties are told from losses."""
    bets = [p.heading for p in draft.named("bet") if p.winners]
    bets = [draft.layout.columns["bet"]] if draft.layout.has("bet") else bets
    every_fate = {cells.WON, cells.PUSHED, cells.LOST}
    fates = [p for p in draft.free() if p.flags and set(map(cells.fate, p.values)) >= every_fate]
    if not (bets and fates and draft.is_open("bet_result")):
        return []
    return [{"bet": bets[0], "bet_result": fates[0].heading}]


def _are_as_dealt(draft: Draft, layout: Layout) -> bool:
    """The whole log is read, since a sample could hide what the whole would be blamed for."""
    decoder = Decoder(layout, draft.book, Account(), draft.parsers())
    blocks = (coups for block in draft.table.blocks(Account()) for coups in decoder.decode(block))
    return _fit_the_odds(draft, np.concatenate([[], *(c.winner for c in blocks)]).astype(np.int8))


def _fit_the_odds(draft: Draft, winners: Ints) -> bool:
    """Sides that only take turns are the labels of summaries, however few they are."""
    counts = np.bincount(winners, minlength=len(WINNERS)).tolist()
    is_enough = len(winners) >= _FEWEST and steadiness(winners[1:], winners[:-1]) < 1
    return is_enough and draft.options.fit_the_odds(counts, 0) and are_independent(winners)


def _ask_about_codes(draft: Draft) -> None:
    """Wins and losses are of a bet, so they name no side where the bet may change."""
    bets = [p for p in draft.named("bet") if p.winners]
    for profile in draft.named("winner") if not draft.is_learnt else ():
        codes = [text.strip() for text in profile.values]
        are_amounts = (np.abs(profile.amounts) > _MOST_CODES).any()
        if profile.flags and bets:
            draft.doubts[profile.heading] = "The log has bets, but not who won each coup"
        elif len(codes) <= min(_MOST_CODES, len(profile.texts) / 2) and not are_amounts:
            unknown = [code for code in sorted(codes) if cells.winner(code) < 0]
            option = argument("labels", ",".join(f"{code}=SIDE" for code in unknown))
            raise UnclearLogError(
                f"Column {quoted(profile.heading)} holds {listed(map(quoted, codes))}, and "
                "simulators differ on which winner each means. If you know, pass "
                f"{option} with banker, player or tie for each SIDE."
            )


def find_road(draft: Draft) -> None:
    if draft.layout.strength == "nothing" and draft.is_open("road") and not draft.doubts:
        columns = [p for p in draft.free() if _holds_roads(draft, p)]
        named = [profile for profile in columns if profile.named_for & {"road", "winner"}]
        is_whole_lines = draft.layout.width == 1  # which the reader of roads takes
        if len(named or columns) == 1 and not is_whole_lines and not draft.is_learnt:
            layout = draft.layout.with_roles({"road": (named or columns)[0].heading})
            if named or len(draft.profiles) == 1 or _are_as_dealt(draft, layout):
                draft.layout = layout
    if draft.layout.has("road"):
        texts = draft.column("road").texts[:300]
        roads = [road for text in texts if (road := cells.road(text, draft.layout.labels))]
        grown = sum(grows(*two) for two in pairwise(roads))
        if grown > 1 and grown * 2 > len(roads):
            draft.change(snapshots=True)
            draft.notes.append("Each road repeats the one before, so each coup was counted once.")
        elif len(roads) > 1 and _may_be_a_big_road(roads):
            raise UnclearLogError("It may be a big road, which is not in the order dealt.")


def _may_be_a_big_road(rows: list[bytes]) -> bool:
    """Each streak runs down a column, so the sides take turns along the top row."""
    takes_turns = (len(row) > _FEWEST and all(a != b for a, b in pairwise(row)) for row in rows)
    return any(takes_turns) and not are_independent(np.frombuffer(b"".join(rows), np.int8))


def _holds_roads(draft: Draft, profile: Profile) -> bool:
    """Beside other columns, one winner to a cell is no road."""
    are_short = len(draft.profiles) > 1 and profile.mostly(lambda t: cells.winner(t) >= 0, 0.5)
    are_roads = profile.mostly(lambda text: cells.road(text[:2_000], profile.labels), 0.5)
    return are_roads and not are_short and not is_bare(profile.heading)
