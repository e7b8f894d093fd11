"""Which columns hold the cards, how they are numbered, and in what order they stand."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice, permutations, product
from typing import NamedTuple, get_args

import numpy as np

from ...engine.arrays import points_of, starts_of
from ...model.cards import BASE, DECK, MOST_CARDS, NATURAL, SIDES, Rank
from ...model.seats import BANKER, NO_CARD, PLAYER, STARTS, THIRDS
from ...support.errors import InputError, argument, listed
from ..read import roles, spellings
from ..read.blocks import TextBlock
from ..read.evidence import SUITS, Evidence, wrong_draws
from ..read.layout import CardOrder, Layout
from ..read.options import AmbiguityError
from .draft import SURE, Draft, agreement, plainest, steadiness
from .profile import Profile
from .remedies import name_the_roles, tried_columns

_MOST_SINGLES = 10  # columns, among which six are sought
_THIRD_OF = dict(zip(roles.HANDS, ("player_3", "banker_3")))
_MOST_SIXES = 70
_MOST_TRIALS = 400
_MOST_DISPUTED = 0.3  # a witness that disagrees more often than this may be about something else
_OFTEN = 0.1  # the share of blanks that marks a column of third cards
_PADDING = 0.35  # with more zeros than this among its third cards, a log pads with them
_FEWEST_SORTED = 20  # different hands, which chance would never leave in order
_STEADY = 0.98  # the share of draws that must follow one table
# The usual orders of six columns, as the seat of each.
_SEATINGS = [(*PLAYER, *BANKER), (*STARTS, *THIRDS), (0, 3, 1, 4, 2, 5)]


class Trial(NamedTuple):
    """One way to read the cards, and how well the log bears it out."""

    layout: Layout
    evidence: Evidence
    faults: float  # the share of coups with a wrong draw, and those that each witness disputes
    steady: bool  # whether the wrong draws keep to their cells, as a fault's would


def find_cards(draft: Draft) -> None:
    given = {role for role in roles.CARDS if draft.given.get(role)}
    if not given and not draft.is_open(*roles.CARDS):
        return
    named = _whole_deal({**dict(_by_name(draft)), **draft.layout.columns})
    if given - set(named):
        raise InputError(
            f"{argument('columns')} gives {min(given - set(named))} without the rest of the coup. "
            "Give both hands, all of player_1 to banker_3, or all of card_1 to card_6."
        )
    layouts = [
        _with_padding(draft, replace(layout, cards=coding))
        for layout in _arrangements(draft, named)
        for coding in _codings(draft, layout)
    ]
    if named and _are_sorted(draft.evidence(layouts[0])):
        draft.sorted_hands |= set(named.values())
    elif len(layouts) == 1 and named:
        _adopt(draft, layouts[0], named)
    elif layouts:
        _choose(draft, layouts[:_MOST_TRIALS], named, confirmed=bool(given))


def _are_sorted(evidence: Evidence) -> bool:
    """Whether every hand of three rises, or every one falls, by some usual order of the ranks."""
    hands = np.hstack([evidence.cards[list(seats)] for seats in (PLAYER, BANKER)])
    hands = hands[:, hands[-1] != NO_CARD]
    ace_high = np.where(hands == Rank.ACE, Rank.KING + 1, hands)
    as_text = np.argsort(np.argsort(["0", *(rank.symbol for rank in Rank)])).take(hands)
    orders = (hands, ace_high, as_text, points_of(hands))
    steps = [np.diff(order, axis=0) for order in orders]
    enough = np.unique(hands, axis=1).shape[1] >= _FEWEST_SORTED
    return enough and any((step >= 0).all() or (step <= 0).all() for step in steps)


def _by_name(draft: Draft) -> Iterator[tuple[str, str]]:
    used = {*draft.layout.columns.values(), *draft.layout.ignore}
    columns = [p for h, p in draft.profiles.items() if h not in used and _may_be_cards(p)]
    from_zero = any(p.name.number == 0 and (p.name.side or p.name.has("card")) for p in columns)
    claims: dict[str, list[Profile]] = {}
    for profile in columns:
        if (role := _named_role(profile, from_zero)) and draft.is_open(role):
            claims.setdefault(role, []).append(profile)
    for role, rivals in claims.items():
        best = plainest([p for p in rivals if not p.name.has("total")] or rivals)
        # Two starting cards are a hand only beside their third.
        lacks_its_third = (
            best and best.name.has("start") and _THIRD_OF.get(role, role) not in claims
        )
        if best and not lacks_its_third:
            yield role, best.heading


def _may_be_cards(profile: Profile) -> bool:
    name = profile.name
    unfit = name.has("other", "bet", "win", "count", "share", "id", "result") or name.is_money
    return not unfit or (profile.surely_cards and not name.has("other"))


def _named_role(profile: Profile, from_zero: bool) -> str | None:
    name, empty = profile.name, not profile.values
    place = None if name.number is None else name.number + from_zero
    if name.side in SIDES and place is not None:
        fits = 1 <= place <= len(PLAYER) and (profile.single_cards or empty)
        return f"{name.side}_{place}" if fits else None
    if name.side in SIDES:
        fits = profile.hands or (name.has("card", "hand") and empty)
        unfit = profile.lost_zeros or (name.has("total") and not profile.surely_cards)
        return f"{name.side}_cards" if fits and not unfit else None
    if name.has("card", "hand") and profile.deals:
        return "cards"
    if name.has("card") and place is not None and name.only("card", "total"):
        return f"card_{place}" if profile.single_cards or empty else None
    return None


def _whole_deal(columns: dict[str, str]) -> dict[str, str]:
    """The roles that add up to a coup's cards. Half a coup would look like a fault."""

    def has_hand(side: str) -> bool:
        return f"{side}_cards" in columns or all(f"{side}_{n}" in columns for n in (1, 2, 3))

    kept: Sequence[str] = ()
    if all(map(has_hand, SIDES)):
        # Beside a whole hand, a column for one of its first two cards is only an echo.
        echoes = [f"{side}_{n}" for side in SIDES for n in (1, 2) if f"{side}_cards" in columns]
        kept = [role for role in (*roles.HANDS, *roles.SEATS) if role not in echoes]
    elif "cards" in columns:
        kept = ("cards",)
    elif all(role in columns for role in roles.DEALT):
        kept = roles.DEALT
    return {role: columns[role] for role in kept if role in columns}


def _arrangements(draft: Draft, named: dict[str, str]) -> Iterator[Layout]:
    def layout(columns: dict[str, str], order: CardOrder = "PBPB") -> Layout:
        return replace(draft.layout, columns={**draft.layout.columns, **columns}, order=order)

    if "cards" in named or "card_1" in named:
        yield from (layout(named, order) for order in get_args(CardOrder))
        if "card_1" in named and draft.is_open("card_1"):
            yield from map(layout, _seatings(list(named.values())))
    elif named:
        yield layout(named)
    else:
        free = [p for p in draft.free() if _may_be_cards(p) and p.varies and not p.lost_zeros]
        free = [p for p in free if p.surely_cards or not p.name.meanings - {"card", "hand"}]
        hands = [p.heading for p in free if p.hands and not p.name.side][:4]
        yield from (layout(dict(zip(roles.HANDS, two))) for two in permutations(hands, 2))
        for profile in [p for p in free if p.deals][:2]:
            yield from (layout({"cards": profile.heading}, order) for order in get_args(CardOrder))
        singles = [p for p in free if p.single_cards and p.varies and not p.counts_up]
        yield from _six_columns(singles, layout)


def _six_columns(singles: list[Profile], layout: Callable[..., Layout]) -> Iterator[Layout]:
    """Each set of six columns in which two, the third cards, are often empty."""
    if sum(p.surely_cards for p in singles) >= MOST_CARDS:
        singles = [p for p in singles if p.surely_cards]
    empty = [p.heading for p in singles if p.blank_share > _OFTEN]
    if len(empty) < len(THIRDS):  # then the log may pad with zeros
        empty = [p.heading for p in singles if p.values.get("0", 0) > _PADDING * len(p.texts)]
    sixes = combinations([p.heading for p in singles[:_MOST_SINGLES]], MOST_CARDS)
    fitting = (six for six in sixes if len(set(six) & set(empty)) >= len(THIRDS))
    for six in islice(fitting, _MOST_SIXES):
        for seats in _seatings(six):
            if {seats["player_3"], seats["banker_3"]} <= set(empty):
                yield layout(seats)
        if set(six[-2:]) <= set(empty):
            yield from (layout(dict(zip(roles.DEALT, six)), order) for order in get_args(CardOrder))


def _seatings(headings: Sequence[str]) -> Iterator[dict[str, str]]:
    for seats, shift in product(_SEATINGS, (0, len(PLAYER))):  # Banker's hand may come first
        yield {roles.SEATS[(seat + shift) % MOST_CARDS]: h for seat, h in zip(seats, headings)}


def _card_profiles(draft: Draft, layout: Layout) -> list[Profile]:
    profiles = (draft.profiles[layout.columns[r]] for r in roles.CARDS if layout.has(r))
    return [profile for profile in profiles if profile.values]


def _codings(draft: Draft, layout: Layout) -> list[str]:
    """The ways of numbering cards that fit the numbers used."""
    profiles = _card_profiles(draft, layout)
    if any(p.run_together and (p.hands or p.deals) for p in profiles):
        return [spellings.DIGITS]
    if any(p.card_numbers is None for p in profiles) or spellings.card_labels(
        "names", layout.labels
    ):
        return [spellings.NAMES]
    numbers = set().union(*(profile.card_numbers or () for profile in profiles))
    highest = max(numbers, default=0)
    if sum(number > Rank.KING + 1 for number in numbers) > 3:
        firsts = ("1-",) if highest == len(DECK) else ("0-51", "1-")
        return [name for name in spellings.CODINGS if name.startswith(firsts) and "by" in name]
    if highest == Rank.QUEEN and 0 in numbers:
        return [spellings.NAMES, *(name for name in spellings.CODINGS if name.startswith("0-12"))]
    if highest == Rank.JACK and 1 not in numbers:
        return [spellings.NAMES, "11 is an ace"]
    return [spellings.NAMES]


def _with_padding(draft: Draft, layout: Layout) -> Layout:
    """Find out whether a third card of 0 stands for no card."""
    profiles = _card_profiles(draft, layout)
    if all(profile.card_numbers is None and "0" not in profile.values for profile in profiles):
        return layout
    evidence = draft.evidence(layout, draft.first_rows)
    codes = evidence.codes[:, evidence.has_cards]
    thirds, starts = codes[list(THIRDS)], codes[list(STARTS)]
    if starts.size and (SUITS.take(starts) >= 0).all() and (thirds == 0).any():
        return replace(layout, zero_third="no card")  # a real card would have a suit
    if not thirds.size or (thirds == NO_CARD).any() or (thirds == 0).mean() < _PADDING:
        return layout
    return replace(layout, zero_third="as due" if (starts == 0).any() else "no card")


def _trial(draft: Draft, layout: Layout, rows: TextBlock) -> Trial:
    only_cards = {role: layout.columns[role] for role in roles.CARDS if layout.has(role)}
    evidence = draft.evidence(replace(layout, columns=only_cards), rows)
    dealt = evidence.where(evidence.has_cards)
    others = [p for p in draft.profiles.values() if p.heading not in only_cards.values()]
    if len(dealt) * 2 < max(
        len(rows) - p.texts[: len(rows)].count("") for p in _card_profiles(draft, layout)
    ) or not len(dealt):
        return Trial(layout, evidence, np.inf, False)

    witnesses = [([draft.winners(p) for p in others if p.winners], evidence.implied_winner)]
    for side, implied in zip(SIDES, evidence.best_totals):
        totals = [p for p in others if p.totals and p.name.side in (side, None)]
        witnesses.append(([draft.totals(p) % BASE for p in totals[:20]], implied))
    disputes = [
        min(_MOST_DISPUTED, *(1 - agreement(logged[: len(rows)], implied) for logged in columns))
        for columns, implied in witnesses
        if columns
    ]
    player_wrong, banker_wrong = wrong_draws(draft.book.rules.drawing, dealt.cards)
    faults = float((player_wrong | banker_wrong).mean()) + sum(disputes)
    return Trial(layout, evidence, faults, _keeps_to_cells(dealt))


def _keeps_to_cells(dealt: Evidence) -> bool:
    """Whether the draws follow some table, right or wrong. A misreading follows none."""
    (player, banker), cards = starts_of(dealt.cards), dealt.cards
    natural = ((player >= NATURAL) | (banker >= NATURAL)).astype(int)
    third = np.where(cards[PLAYER[2]] == NO_CARD, BASE, points_of(cards[PLAYER[2]]))
    cells = (natural * BASE + player, (natural * BASE + banker) * (BASE + 1) + third)
    drew = cards[list(THIRDS)] != NO_CARD
    return all(steadiness(hand, cell) >= _STEADY for hand, cell in zip(drew, cells))


def _choose(draft: Draft, layouts: list[Layout], named: dict[str, str], *, confirmed: bool) -> None:
    rows = draft.first_rows
    best, *others = sorted(
        (_trial(draft, layout, rows) for layout in layouts), key=lambda t: t.faults
    )
    rivals = (
        t.faults for t in others if (t.evidence.cards != best.evidence.cards).mean() > 1 - SURE
    )
    lead = min(rivals, default=np.inf) - best.faults
    chosen = {role: best.layout.columns[role] for role in roles.CARDS if best.layout.has(role)}
    profiles = _card_profiles(draft, best.layout)
    legal = not np.logical_or(*wrong_draws(draft.book.rules.drawing, best.evidence.cards))[
        best.evidence.has_cards
    ].any()
    usual = best.layout == layouts[0] and bool(named)
    clear = (lead > 0 or usual) if legal else (best.steady or usual) and lead > 1 - SURE
    if best.faults < np.inf and (confirmed or clear):
        _adopt(draft, best.layout, named)
    elif best.faults == np.inf:
        if named:
            _adopt(draft, layouts[0], named)
    elif named or any(p.surely_cards for p in profiles) or _mostly_legal(draft, best):
        likeliest = f"With {_in_words(best.layout) or 'the usual ranks'}, the likeliest is this."
        option = tried_columns(draft, chosen)
        raise AmbiguityError(
            f"{listed(p.seen() for p in profiles[:3])} look like cards, but no one way to read "
            "them stands out. "
            + (f"{likeliest} If it is right, pass it: {option}" if option else name_the_roles()),
            "cards",
        )


def _mostly_legal(draft: Draft, trial: Trial) -> bool:
    wrong = np.logical_or(*wrong_draws(draft.book.rules.drawing, trial.evidence.cards))
    return bool(1 - wrong[trial.evidence.has_cards].mean() > 0.5)


def _in_words(layout: Layout) -> str:
    words = []
    if layout.cards not in (spellings.NAMES, spellings.DIGITS):
        words.append(f"cards numbered {layout.cards}")
    if layout.has("cards") or layout.has("card_1"):
        words.append(f"the order {layout.order}")
    return " and ".join(words)


def _adopt(draft: Draft, layout: Layout, named: dict[str, str]) -> None:
    draft.layout = layout
    chosen = {role: layout.columns[role] for role in roles.CARDS if layout.has(role)}
    if chosen != named or _in_words(layout):
        draft.guess(chosen)
    if chosen != named:
        draft.notes.append(f"The cards were placed by how well they fit: {draft.option(chosen)}")
    if words := _in_words(layout):
        draft.notes.append(f"The cards were read with {words}.")
    if layout.zero_third == "no card":
        draft.notes.append("A third card of 0 was read as no card.")
    if layout.zero_third == "as due":
        draft.notes.append(
            "A third card of 0 could be a ten or no card. It was read as whichever the rules call "
            "for, so a wrong draw can hide behind it. Log no card as a blank."
        )
