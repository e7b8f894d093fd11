"""What the sample holds that no check will use.

Every column without a role is looked at afresh. It is evidence if its name or its cells say so, or
if it moves with the coups' results as money does. Times, counters and settings are bystanders.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...engine.arrays import Floats
from ...model.cards import FEWEST_CARDS, POINTS, SIDES, WINNERS
from ...model.seats import TIE
from ...support.errors import argument
from ..read import cells, roles
from ..read.layout import UNREADABLE_ROWS
from ..read.money import wagers_of
from .draft import SURE, Draft, agreement, steadiness
from .money_fit import is_payout, is_stake
from .profile import Profile
from .questions import (
    MOST_CODES,
    SAVE_AGAIN,
    is_named_for_evidence,
    label_remedy,
)
from .remedies import tried_columns, tried_labels
from .results import counts_a_side, lags, mark_named, may_be_a_net, names_a_total, names_the_winner

_FEWEST_ROWS = 30  # in which a column can be seen to move, or not to
_SOME = 0.1  # of the rows
_NUMBERS = re.compile(r"\W*\d\d?(?:[ ,;-]+\d\d?){1,2}\W*")  # two or three
_NEARLY_ALL = 0.99
_BOTH_WAYS = 0.2  # the share of rows in which money goes up, and that in which it goes down


class Unread(NamedTuple):
    """Something that was not checked. Ignoring it by `name` leaves it out on purpose."""

    name: str
    what: str
    remedy: str = ""  # how to read it, if there is a way

    def __str__(self) -> str:
        """No stop follows an option, so that it can be copied as it stands."""
        leave = f"{self.remedy} or leave" if self.remedy else "Leave"
        return f"{self.what}. {leave} it out with {argument('ignore', [self.name])}"


def leftovers(draft: Draft) -> Iterator[Unread]:
    looks = [
        _as_cards,
        _as_winners,
        _as_totals,
        _as_marks,
        _as_money,
        _as_commission,
        _as_garbled,
        _as_stuck,
        _as_moving,
    ]
    looks = looks[:1] if draft.layout.strength == "counts" else looks
    used = {*draft.layout.columns.values(), *draft.layout.ignore}
    for profile in (p for heading, p in draft.profiles.items() if heading not in used):
        tried = looks if profile.values else [_as_blank]
        if found := next(filter(None, (look(draft, profile) for look in tried)), None):
            what, remedy = found
            yield Unread(profile.heading, f"Column {profile.seen()} {what}", remedy)
    if option := _blanks_as_ties(draft):
        what = "The winner is blank in some rows, and is never a tie"
        yield Unread(UNREADABLE_ROWS, what, f"If those are the ties, say so with {option}")


def _blanks_as_ties(draft: Draft) -> str:
    """The option that reads them so, if that makes sense of a table of winners."""
    winner = draft.profiles.get(draft.layout.columns.get("winner", ""))
    if not winner or draft.layout.strength != "winners" or not winner.blank_share:
        return ""
    if draft.layout.format in ("console", "key-value") or (draft.winners(winner) == TIE).any():
        return ""
    return tried_labels(draft, {"": "tie"})


def _check_it(draft: Draft, chosen: dict[str, str]) -> str:
    option = tried_columns(draft, chosen)
    return option and f"Check it with {option}"


def _as_stuck(draft: Draft, profile: Profile) -> tuple[str, str] | None:
    """Totals, cards or a balance that never change. A steady payout may be a setting."""
    name, layout = profile.name, draft.layout
    always_there = profile.blank_share < 1 - SURE and len(profile.texts) > _FEWEST_ROWS
    is_a_setting = name.has("payout") or (
        name.has("balance") and not layout.of_kind("bet", "stake")
    )
    if profile.varies or not always_there or not is_named_for_evidence(name):
        return None
    return None if is_a_setting and profile.amounts.any() else ("never changes", "")


def _as_garbled(draft: Draft, profile: Profile) -> tuple[str, str] | None:
    """Too few of its cells can be read for it to have a role, but those or its name tell."""
    name, evidence = profile.name, draft.evidence()
    if not profile.varies or name.has("other", "id", "history"):
        return None
    has_amounts = np.isfinite(profile.amounts).mean() > _SOME
    of_a_stake = name.has("stake", "amount", "bet") and not name.strange and has_amounts
    is_readable = profile.numbers or profile.flags or profile.winners
    if (name.has("payout", "balance") or of_a_stake) and not is_readable:
        return "is named for money, and its cells cannot be read as amounts", ""
    totals = [(draft.totals(profile), implied) for implied in evidence.best_totals]
    for logged, implied in [(draft.winners(profile), evidence.best_winner), *totals]:
        enough = (logged >= 0).sum() > max(_FEWEST_ROWS, _SOME * len(logged))
        if enough and (logged == cells.UNREADABLE).any() and agreement(logged, implied) >= SURE:
            return "follows the coups, but many of its cells cannot be read", ""
    return None


def _as_marks(draft: Draft, profile: Profile) -> tuple[str, str] | None:
    if (role := mark_named(draft, profile)) and (profile.varies or 0 < profile.blank_share < 1):
        if draft.layout.has_cards:
            return "looks like marks on the hands, but does not follow the cards", _check_it(
                draft, {role: profile.heading}
            )
        return "marks the hands, and the log has no cards to check it by", ""
    if counts_a_side(profile) and not _lags_as_a_count(draft, profile):
        return "looks like a count of wins, but does not follow the winners", ""
    return None


def _lags_as_a_count(draft: Draft, profile: Profile) -> bool:
    """Whether it counts the coups before each row."""
    won = draft.evidence().best_winner[:-1] == WINNERS.index(profile.name.side)
    return bool(((np.diff(profile.amounts) == won) | (profile.amounts[1:] == 0)).all())


def _as_moving(draft: Draft, profile: Profile) -> tuple[str, str] | None:
    """Whatever its name, a number that goes up or down as the coup or the bet goes.

    A game's bets may be in unknown words or not echoed, so there it need only wander.
    """
    is_numeric = np.isfinite(profile.amounts).mean() > _SOME
    if not is_numeric or profile.name.has("other", "history") or profile.counts_up:
        return None
    evidence = draft.evidence()
    if len(evidence) < _FEWEST_ROWS or profile.name.has("commission"):
        return None
    if draft.layout.of_kind(*roles.LEDGERS) and _per_unit(draft, profile):
        return None  # the bets are settled, and this only follows from them
    sides = sorted((p for p in draft.free() if p.winners), key=lambda p: not p.name.has("bet"))
    bets = evidence.extras.get("bet", draft.winners(sides[0]) if sides else 0)
    cases = bets * len(WINNERS) + evidence.best_winner
    values = profile.amounts
    for moves in (values, np.diff(values, prepend=np.nan), np.diff(values, append=np.nan)):
        signs, known = np.sign(moves), np.isfinite(moves).sum()
        both_ways = min((signs > 0).sum(), (signs < 0).sum()) > _BOTH_WAYS * max(
            known, _FEWEST_ROWS
        )
        if both_ways and steadiness(signs, cases) >= SURE and not _counts_wins_less_losses(moves):
            return "goes up and down with the results, as money does, and fits no bet", ""
    is_unnamed = draft.layout.format == "console" and not profile.name.meanings
    if is_unnamed and not draft.layout.of_kind(*roles.LEDGERS) and _wanders(values):
        return "goes up and down as a balance does, and fits no bet", ""
    return None


def _wanders(values: Floats) -> bool:
    """Whether each number starts from the one before, and steps either way."""
    values = values[np.isfinite(values)]
    steps = np.diff(values)
    both_ways = min((steps > 0).sum(), (steps < 0).sum()) > _SOME * max(len(steps), _FEWEST_ROWS)
    return bool(both_ways and steps.std() < values.std())


def _counts_wins_less_losses(moves: Floats) -> bool:
    return bool(np.isin(moves[np.isfinite(moves)], (-1, 0, 1)).mean() >= SURE)


def _as_blank(draft: Draft, profile: Profile) -> tuple[str, str] | None:
    """A column that is named for evidence, and has none."""
    name = profile.name
    if draft.layout.strength == "counts" or draft.layout.format == "key-value":
        return None  # a heading above the figures
    if not is_named_for_evidence(name):
        return None
    if draft.layout.format == "xlsx":
        return "is blank, or has formulas with no saved values", SAVE_AGAIN
    return "is blank in every row", ""


def _as_cards(draft: Draft, profile: Profile) -> tuple[str, str] | None:
    if profile.heading in draft.sorted_hands:
        what = "holds sorted hands, which do not show the card that was drawn"
        return what, "Log the cards in the order dealt"
    if profile.name.has("other", "history", "count", "coups") or not profile.varies:
        return None
    if profile.surely_cards or _is_named_for_cards(draft, profile):
        if draft.layout.has_cards:
            return "looks like cards, and they are not those of the coup", ""
        if profile.any_cards:
            return "looks like cards, but the log does not give both hands in full", ""
        what = "looks like cards in a spelling that is not known"
        return what, f"Spell them out with {argument('labels')}"
    unnamed = [p for p in draft.free() if _like_numbered_cards(p)]
    enough = len(unnamed) >= (FEWEST_CARDS if profile.numbers else 1)
    if profile in unnamed and enough and not draft.layout.has_cards:
        what = "looks like cards, but no reading of them fits"
        return what, f"Give their roles with {argument('columns')}"
    if not profile.numbers and profile.mostly(cells.shows_cards, 0.5):
        return "seems to show cards", f"Read them with {argument('pattern')}"
    return None


def _is_named_for_cards(draft: Draft, profile: Profile) -> bool:
    """A name with "card" or "hand" in it may instead be of a count, a size or a total."""
    name, of_a_side = profile.name, profile.name.side in SIDES
    if profile.lost_zeros and name.side:
        return not name.has("win")
    has_lists = any(_NUMBERS.fullmatch(text) for text in profile.values)
    named = name.has("card") or (of_a_side and (name.has("hand") or name.number is not None))
    named |= of_a_side and name.only(*SIDES) and has_lists
    plain = name.side or name.number is not None or profile.hands or profile.deals
    is_a_count = name.has("id", "shoe", "total") or name.is_money or profile.runs_one_way
    is_a_size = profile.flags or (profile.numbers and len(profile.values) <= 3)
    is_a_total = profile.numbers and names_a_total(draft, profile)
    return bool(named and (plain or not profile.numbers)) and not (
        is_a_count or is_a_size or is_a_total
    )


def _like_numbered_cards(profile: Profile) -> bool:
    """Bare numbers, under a name that says nothing, spread as cards are and in no order."""
    if profile.name.meanings or len(profile.card_numbers or ()) < len(POINTS) - 1:
        return False
    if profile.numbers:
        return not profile.never_falls
    sizes = {len(re.findall(r"\d+", text)) for text in profile.values}
    return (profile.hands or profile.deals) and len(sizes) > 1


def _as_winners(draft: Draft, profile: Profile) -> tuple[str, str] | None:
    name, layout = profile.name, draft.layout
    if name.has("other", "history", "bet", "stake") or not profile.varies:
        return None
    role = "winner:2" if layout.has("winner") else "winner"
    if profile.winners:
        winner = draft.profiles.get(layout.columns.get("winner", ""))
        if winner and (not names_the_winner(profile) or lags(draft, profile, winner)):
            return None
        return "looks like winners", _check_it(draft, {role: profile.heading})
    if (
        profile.flags
        and name.side
        and name.only(name.side, "win", "result")
        and name.has("win", "tie")
    ):
        role = roles.FLAGS[WINNERS.index(name.side)]
        return "looks like wins", _check_it(draft, {role: profile.heading})
    if profile.flags and name.has("result", "win") and may_be_a_net(draft, profile):
        option = tried_columns(draft, {"net": profile.heading})
        return "may be what each bet paid", option and f"If it is, check it with {option}"
    if profile.flags and name.has("result") and layout.has("bet"):
        return (
            "looks like the bets' results",
            _check_it(draft, {"bet_result": profile.heading}),
        )
    coded = name.only("result", "win", "hand", "coup", "id") and name.has("result")
    if (
        coded
        and not layout.has("winner")
        and len(profile.values) <= MOST_CODES
        and not _follows_the_winner(draft, profile)
    ):
        return (
            "looks like winners in code",
            label_remedy(draft, profile),
        )
    return None


def _follows_the_winner(draft: Draft, profile: Profile) -> bool:
    values = np.unique(profile.texts, return_inverse=True)[1]
    return steadiness(values, draft.evidence().best_winner) == 1


def _as_totals(draft: Draft, profile: Profile) -> tuple[str, str] | None:
    layout, side = draft.layout, profile.name.side
    if side in SIDES and profile.totals and profile.varies and names_a_total(draft, profile):
        role = f"{side}_total" + ":2" * layout.has(f"{side}_total")
        alone = not layout.has_cards and not layout.has(*roles.TOTALS)
        return (
            "looks like totals",
            "" if alone else _check_it(draft, {role: profile.heading}),
        )
    unnamed = [
        p
        for p in draft.free()
        if p.digits and len(p.values) > 7 and not p.name.meanings - {"total"}
    ]
    missing = [role for role in roles.TOTALS if not layout.has(role)]
    if profile in unnamed and missing and len(unnamed) >= len(missing):
        chosen = dict(zip(missing, (p.heading for p in unnamed)))
        return "looks like totals", _check_it(draft, chosen)
    return None


def _as_money(draft: Draft, profile: Profile) -> tuple[str, str] | None:
    layout, name = draft.layout, profile.name
    judged = bool(layout.of_kind(*roles.LEDGERS))
    bets = bool(layout.of_kind("bet", "stake")) or any(
        is_stake(p) and p.varies for p in draft.free()
    )
    plain = is_payout(profile) and not (judged and name.strange) and profile.varies
    if not plain or (profile.never_falls and (judged or not name.has("payout"))):
        return None
    if not name.has("payout", "balance") and (name.side or not bets):
        return None
    follows_the_bets = judged and not name.has("balance") and _per_unit(draft, profile)
    if follows_the_bets and _shows_the_pays(draft, profile):
        return None
    if not layout.of_kind("bet", *roles.LEDGERS):
        return "looks like money won and lost, but no column says on which bet", ""
    if not layout.of_kind("stake") and not layout.stake:
        return "looks like the bets' results, but no column gives their stakes", ""
    unpriced = [
        number
        for number, bet in enumerate(draft.book.bets)
        if bet and not draft.book.priced(number)
    ]
    if unpriced:
        return f"looks like a bet's results, and {draft.book.why_unpriced(unpriced[0])}", ""
    role = "payout" if not judged else "balance" if name.has("balance") else ""
    option = role and tried_columns(draft, {role: profile.heading})
    remedy = option and f"Judge it all the same with {option}"
    return "looks like the bets' results, but does not follow them", remedy


def _as_commission(draft: Draft, profile: Profile) -> tuple[str, str] | None:
    """One that is already taken from the results has no role, but must still be the house's."""
    is_named = profile.name.has("commission") and not profile.name.strange and profile.varies
    if not is_named or not draft.layout.of_kind(*roles.LEDGERS) or not _per_unit(draft, profile):
        return None
    return None if _shows_the_pays(draft, profile) else ("is not the commission in force", "")


def _shows_the_pays(draft: Draft, profile: Profile) -> bool:
    """Whether each amount is some pay in force, or what comes back or is kept back with one."""
    wagers = wagers_of(draft.evidence(), draft.layout, draft.book).values()
    pays = np.unique([0, 1, *(pay for wager in wagers for pay in wager.pays[wager.pays > 0])])
    rates = np.abs([*pays, *(1 + pays), *(1 - pays[pays < 1])])
    shown = np.abs(np.nan_to_num(profile.amounts))[:, None]
    fits = np.isclose(shown, rates) | np.isclose(shown, 100 * rates * (rates < 1))
    for stake in (wager.stake[:, None] for wager in wagers):
        fits |= np.abs(shown - stake * rates) <= np.minimum(1, 0.1 * stake)  # rounded to a chip
    return bool(fits.any(axis=1).mean() >= _NEARLY_ALL)


def _per_unit(draft: Draft, profile: Profile) -> bool:
    """Whether a column follows from the bets, as a multiplier or a column of losses does."""
    evidence = draft.evidence()
    bets = evidence.extras.get("bet", np.zeros(len(evidence), int))
    stakes = evidence.extras.get("stake", np.ones(len(evidence)))
    cases = bets * len(WINNERS) + evidence.best_winner
    shown = (profile.amounts, profile.amounts / np.where(stakes > 0, stakes, np.nan))
    return any(steadiness(np.round(values, 2), cases) >= SURE for values in shown)
