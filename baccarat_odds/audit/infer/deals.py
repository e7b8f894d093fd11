"""Which columns hold the cards, how they are numbered, and in what order they stand."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice, permutations, product
from typing import get_args

import numpy as np
from scipy import special

from ...engine.arrays import points_of, starts_of
from ...model.cards import BASE, DECK, MOST_CARDS, NATURAL, SIDES, TEN_RANKS, Rank
from ...model.seats import BANKER, NO_CARD, PLAYER, STARTS, THIRDS
from ...support.errors import InputError, argument
from ..read import cells, roles, spellings
from ..read.evidence import SUITS, Evidence, illegal, wrong_draws
from ..read.layout import CardOrder, Layout
from .draft import FEW_SLIPS, Draft, Profile, agrees, steadiness

_MOST_SINGLES = 10  # columns, among which six are sought
_MOST_SIXES = 70
_MOST_TRIALS = 400
_FIRST_ROWS = 100  # on which each of many readings is sifted
_FEWEST_TO_ACCUSE = 5  # coups
_FEWEST_TO_CHOOSE = 20  # coups; of hundreds of readings, one may agree with fewer by chance
_OFTEN = 0.1  # the share of blanks that marks a column of third cards
_PADDING = 0.35  # with more zeros than this among its third cards, a log pads with them
_COINCIDENCE = 0.001
_FEWEST_SORTED = 20  # different hands, which chance would never leave in order
_STEADY = 0.98  # the share of draws that must follow one table
# The usual orders of six columns, as the seat of each.
_SEATINGS = [(*PLAYER, *BANKER), (*STARTS, *THIRDS), (0, 3, 1, 4, 2, 5)]
_TWINS = [("11", "j"), ("12", "q"), ("13", "k"), ("14", "a"), ("1", "a")]
_AMBIGUOUS = (
    "Its cards can be read in several ways, and nothing proves one. Give each hand by itself, with "
    "each card's rank as a name or its points as 0 to 9"
)
_MISREAD = (
    "Too many of its hands do not read as two or three cards. Write each card as one word, such as "
    "Kh, K or 0, or say what the program's words mean, as in {labels}. If the hands really have "
    "fewer cards or more, they are misdealt"
)
_UNPROVED = "Its hands could not be proved. They may be misread, or be misdealt"


def find_cards(draft: Draft) -> None:
    given = {role for role in roles.CARDS if draft.given.get(role)}
    if not given and not draft.is_open(*roles.CARDS):
        return
    named = _whole_deal({**dict(_by_name(draft)), **draft.layout.columns})
    if given - set(named):
        raise InputError(
            f"The log gives {min(given - set(named))} without the rest of the coup. "
            "Give both hands, all of player_1 to banker_3, or all of card_1 to card_6."
        )
    layouts = [
        _with_padding(draft, replace(layout, cards=coding))
        for layout in islice(_arrangements(draft, named), _MOST_TRIALS)
        for coding in _codings(draft, layout)
    ][:_MOST_TRIALS]
    is_declared = named and not draft.is_learnt
    twins = _two_spellings(draft, layouts[0]) if named else ""
    if named and _are_sorted(draft.evidence(layouts[0])):
        _give_up(draft, named, "The hands are sorted, and do not show which card was drawn")
    elif named and all(_are_misread(draft, layout) for layout in layouts):
        misread = _MISREAD.format(labels=argument("labels", "K0=K"))
        _give_up(draft, named, _UNPROVED if draft.is_learnt else misread)
    elif (len(layouts) == 1 and not twins) and (
        given or (is_declared and _have_thirds(draft.evidence(layouts[0])))
    ):
        _adopt(draft, layouts[0])
    elif (proved := _proved(draft, layouts)) and not _may_be_chatter(draft, proved):
        _adopt(draft, proved)
        if twins:
            draft.notes.append(f"It has both {twins}, which were read as one card.")
    elif twins:
        remedy = f"Say which card the number is, with {argument('labels')}"
        _give_up(draft, named, f"It has both {twins}. {remedy}")
    elif named:
        _give_up(draft, named, _AMBIGUOUS if given else _UNPROVED)


def _give_up(draft: Draft, named: dict[str, str], why: str) -> None:
    draft.layout = draft.layout.without(*roles.CARDS)
    draft.doubts |= dict.fromkeys(named.values(), why)


def _adopt(draft: Draft, layout: Layout) -> None:
    draft.layout = layout
    if layout.cards not in (spellings.NAMES, spellings.DIGITS):
        draft.notes.append(f"The cards are numbered {layout.cards}.")
    if layout.has("cards") or layout.has("card_1"):
        draft.notes.append(f"The cards stand in the order {layout.order}.")
    if layout.zero_third == "no card":
        draft.notes.append("A third card of 0 is no card.")


def _are_misread(draft: Draft, layout: Layout) -> bool:
    """Where most hands cannot be read, or nearly all are too long, the rest are read by chance."""
    coups, first = draft.evidence(layout), next(filter(layout.has, roles.CARDS))
    shown = (1 - draft.profiles[layout.columns[first]].blank_share) * len(coups)
    read = coups.has_cards | coups.overlong
    return bool(read.sum() < 0.5 * shown or coups.has_cards.sum() < 0.1 * shown)


def _two_spellings(draft: Draft, layout: Layout) -> str:
    """A log that writes A for an ace may have some other card in mind with 1 or 14."""
    texts = {text.lower() for profile in _card_profiles(draft, layout) for text in profile.texts}
    words = set(cells.SEPARATORS.split(" ".join(texts))) - set(layout.labels)

    def is_a_card(word: str) -> bool:
        hands = (text for text in texts if word in text and spellings.cards(text, {}))
        return any(spellings.cards(text, {word: "?"}) is None for text in hands)

    twins = (two for two in _TWINS if words.issuperset(two) and all(map(is_a_card, two)))
    return next((f"{number} and {face.upper()}" for number, face in twins), "")


def _have_thirds(coups: Evidence) -> bool:
    """Hands that never do may be only the first two cards, whatever their names and totals."""
    return bool((coups.codes[list(THIRDS)] >= 0).any() or coups.overlong.any())


def _may_be_chatter(draft: Draft, layout: Layout) -> bool:
    """In a long game, a stray sentence may be taken for a card, and spoil a coup or two."""
    coups = draft.evidence(layout)
    few = min(_FEWEST_TO_ACCUSE, FEW_SLIPS * len(coups) + 1)
    return draft.is_learnt and 0 < _misdealt(draft, coups) < few


def _proved(draft: Draft, layouts: list[Layout]) -> Layout | None:
    """The one reading under which every coup is legal, or else has the totals or winner logged."""
    first_rows = draft.rows.take(slice(_FIRST_ROWS))
    for proves in (_is_legal, _is_witnessed):
        sifted = [each for each in layouts if proves(draft, draft.evidence(each, first_rows))]
        read = ((layout, draft.evidence(layout)) for layout in sifted)
        proved = [(layout, coups) for layout, coups in read if proves(draft, coups)]
        witnessed = [(layout, coups) for layout, coups in proved if _has_a_witness(draft, coups)]
        proved = witnessed or proved
        if len({points_of(coups.cards).tobytes() for _, coups in proved}) == 1:
            return proved[0][0]
        if proved:
            return None
    return None


def _are_whole(draft: Draft, coups: Evidence) -> bool:
    """Where the coups were learnt from sentences, one that is broken puts them all in doubt."""
    dealt = coups.has_cards[:-1] if len(coups) > 1 else coups.has_cards
    return bool(dealt.all() if draft.is_learnt else dealt.mean() > 0.5)


def _is_legal(draft: Draft, coups: Evidence) -> bool:
    return _are_whole(draft, coups) and not _misdealt(draft, coups)


def _misdealt(draft: Draft, coups: Evidence) -> int:
    cards = Evidence.of(coups.lines, codes=coups.codes, long_hands=coups.long_hands)
    return int(illegal(cards, draft.book.rules.drawing).sum())


def _is_witnessed(draft: Draft, coups: Evidence) -> bool:
    """No witness shows the order within a hand, but a misreading of that follows no table."""
    dealt = coups.where(coups.has_cards)
    fewest = _FEWEST_TO_ACCUSE if draft.is_learnt else _FEWEST_TO_CHOOSE
    is_enough = _are_whole(draft, coups) and len(dealt) >= fewest
    return is_enough and _has_a_witness(draft, coups) and _follows_a_table(dealt)


def _has_a_witness(draft: Draft, coups: Evidence) -> bool:
    rows, others = slice(len(coups)), list(draft.profiles.values())
    dealt = Evidence.of(coups.lines, codes=coups.codes)
    if any(agrees(draft.winners(p)[rows], dealt.implied_winner) for p in others if p.winners):
        return True
    for side, implied in zip(SIDES, dealt.best_totals):
        columns = (p for p in others if p.totals and p.words.side in (side, None))
        totals = (draft.totals(profile)[rows] for profile in columns)
        if not any(agrees(np.where(each < 0, each, each % BASE), implied) for each in totals):
            return False
    return _have_thirds(coups)


def _follows_a_table(dealt: Evidence) -> bool:
    """Whether the draws follow some table, right or wrong."""
    (player, banker), cards = starts_of(dealt.cards), dealt.cards
    natural = ((player >= NATURAL) | (banker >= NATURAL)).astype(int)
    third = np.where(cards[PLAYER[2]] == NO_CARD, BASE, points_of(cards[PLAYER[2]]))
    cells = (natural * BASE + player, (natural * BASE + banker) * (BASE + 1) + third)
    drew = cards[list(THIRDS)] != NO_CARD
    return all(steadiness(hand, cell) >= _STEADY for hand, cell in zip(drew, cells))


def _are_sorted(evidence: Evidence) -> bool:
    """Whether every hand of three rises, or every one falls, by some usual order of the ranks."""
    hands = np.hstack([evidence.cards[list(seats)] for seats in (PLAYER, BANKER)])
    hands = hands[:, hands[-1] != NO_CARD]
    ace_high = np.where(hands == Rank.ACE, Rank.KING + 1, hands)
    as_text = np.argsort(np.argsort(["0", *(rank.symbol for rank in Rank)])).take(hands)
    steps = [np.diff(order, axis=0) for order in (hands, ace_high, as_text, points_of(hands))]
    enough = np.unique(hands, axis=1).shape[1] >= _FEWEST_SORTED
    return enough and any((step >= 0).all() or (step <= 0).all() for step in steps)


def _by_name(draft: Draft) -> Iterator[tuple[str, str]]:
    """The columns that are named for cards, and hold them."""
    columns = sorted(draft.unused(), key=lambda p: (not p.words.has("final"), p.words.has("start")))
    from_zero = any(not p.named_for.isdisjoint(["player_0", "card_0"]) for p in columns)
    for role in filter(draft.is_open, roles.CARDS):
        stem, _, place = role.rpartition("_")
        name = f"{stem}_{int(place) - 1}" if from_zero and place.isdigit() else role
        holders = (p for p in columns if name in p.named_for and _holds(p, role))
        yield from ((role, profile.heading) for profile in islice(holders, 1))


def _holds(profile: Profile, role: str) -> bool:
    if role == "cards":
        return profile.deals
    if role in roles.HANDS:
        return profile.hands
    return not profile.values or (profile.single_cards and not profile.flags)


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
    def in_each_order(columns: dict[str, str]) -> Iterator[Layout]:
        layout = draft.layout.with_roles(columns)
        return (replace(layout, order=order) for order in get_args(CardOrder))

    if "cards" in named or "card_1" in named:
        yield from in_each_order(named)
        if "card_1" in named and draft.is_open("card_1"):
            yield from map(draft.layout.with_roles, _seatings(list(named.values())))
    elif named:
        yield draft.layout.with_roles(named)
    else:
        free = [p for p in draft.free() if p.varies and not p.words.has("other")]
        hands = [p for p in free if p.hands][:4]
        for two in permutations(hands, 2):
            if all(p.words.side in (side, None) for p, side in zip(two, SIDES)):
                yield draft.layout.with_roles(dict(zip(roles.HANDS, (p.heading for p in two))))
        for profile in [p for p in free if p.deals][:2]:
            yield from in_each_order({"cards": profile.heading})
        codes = [p for p in free if p.flags or set(p.texts) <= set("012")]  # as of winners
        singles = [p for p in free if p.single_cards and not (p.counts_up or p in codes)]
        for six, empty in _sixes([p for p in singles if p.named_for.isdisjoint(roles.TOTALS)]):
            seatings = (s for s in _seatings(six) if {s["player_3"], s["banker_3"]} <= empty)
            yield from map(draft.layout.with_roles, seatings)
            if set(six[-2:]) <= empty:
                yield from in_each_order(dict(zip(roles.DEALT, six)))


def _sixes(singles: list[Profile]) -> Iterator[tuple[Sequence[str], set[str]]]:
    """Each set of six columns in which two, the third cards, are often empty."""
    if sum(p.surely_cards for p in singles) >= MOST_CARDS:
        singles = [p for p in singles if p.surely_cards]
    empty = {p.heading for p in singles if p.blank_share > _OFTEN}
    if len(empty) < len(THIRDS):  # then the log may pad with zeros
        empty = {p.heading for p in singles if p.values.get("0", 0) > _PADDING * len(p.texts)}
    sixes = combinations([p.heading for p in singles[:_MOST_SINGLES]], MOST_CARDS)
    fitting = (six for six in sixes if len(empty.intersection(six)) >= len(THIRDS))
    return ((six, empty) for six in islice(fitting, _MOST_SIXES))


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
    are_labelled = spellings.card_labels(spellings.NAMES, layout.labels)
    if are_labelled or any(p.card_numbers is None for p in profiles):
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
    """Find out whether a third card of 0 may stand for no card."""
    profiles = _card_profiles(draft, layout)
    if all(profile.card_numbers is None and "0" not in profile.values for profile in profiles):
        return layout
    evidence = draft.evidence(layout, draft.rows.take(slice(4 * _FIRST_ROWS)))
    dealt = evidence.where(evidence.has_cards)
    thirds, starts = dealt.codes[list(THIRDS)], dealt.codes[list(STARTS)]
    if starts.size and (SUITS.take(starts) >= 0).all() and (thirds == 0).any():
        return replace(layout, zero_third="no card")  # a real card would have a suit
    undue = thirds[np.array(wrong_draws(draft.book.rules.drawing, dealt.cards)) & (thirds >= 0)]
    zeros, tens = int((undue == 0).sum()), len(TEN_RANKS) / len(Rank)
    are_too_many = zeros > 0 and special.bdtrc(zeros - 1, len(undue), tens) < _COINCIDENCE
    after_naturals = thirds[np.array(starts_of(dealt.cards)) >= NATURAL]
    are_never_blank = (thirds != NO_CARD).all() and after_naturals.size and not after_naturals.any()
    if not (are_too_many or are_never_blank):
        return layout
    return replace(layout, zero_third="as due" if (starts == 0).any() else "no card")
