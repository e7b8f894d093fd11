"""What to ask where the winners are in code, or nothing in a sample could be read."""

from collections.abc import Iterable
from itertools import permutations

import numpy as np

from ...model.cards import SIDES, WINNERS
from ...support.errors import InputError, argument, listed, quoted
from ..read import cells
from ..read.names import Name
from ..read.options import AmbiguityError
from .draft import Draft
from .profile import Profile
from .remedies import tried_labels
from .results import names_the_winner

MOST_CODES = 6
SAVE_AGAIN = "Open the workbook in a spreadsheet and save it"


def is_named_for_evidence(name: Name) -> bool:
    of_a_side = name.side in SIDES and name.has("total", "card", "hand") and name.number is None
    plain = not name.strange and not name.has("other", "start", "count", "bet", "win", "lose")
    return plain and (of_a_side or name.has("result", "payout", "balance"))


def _labels_for(draft: Draft, profile: Profile) -> dict[str, str]:
    """A guess at what unknown values mean: what fits any totals best, or the rarest is the tie."""
    known = {text: cells.winner(cells.labelled(text, profile.labels)) for text in profile.values}
    unknown = [text for text, side in known.items() if side < 0]
    missing = [name for side, name in enumerate(WINNERS) if side not in known.values()]
    if draft.layout.strength in ("totals", "cards"):
        implied, texts = draft.evidence().implied_winner, np.array(profile.texts)

        def fits(order: Iterable[str]) -> int:
            pairs = zip(unknown, map(WINNERS.index, order))
            return sum(int((implied[texts == text] == side).sum()) for text, side in pairs)

        missing = list(max(permutations(missing), key=fits))
    meanings = [*missing, *["skip"] * len(unknown)]
    return {text.strip(): meaning for text, meaning in zip(unknown, meanings)}


def label_remedy(draft: Draft, profile: Profile) -> str:
    """Wins and losses are of a bet, so they name no side where the bet may change."""
    of_a_bet = {cells.WON, cells.LOST} <= {
        cells.fate(text) for text in profile.values if text.isalpha()
    }
    bets_change = any(p.winners and p.varies and p.name.has("bet") for p in draft.profiles.values())
    option = "" if of_a_bet and bets_change else tried_labels(draft, _labels_for(draft, profile))
    return (
        f"Say what the values mean, as in {option}"
        if option
        else f"Say what the values mean with {argument('labels')}"
    )


def not_recognised(draft: Draft, first_line: str) -> InputError:
    """Why nothing in a sample could be read, and what to do."""
    columns = draft.free()
    blank = [profile for profile in draft.profiles.values() if not profile.values]
    if draft.layout.format == "xlsx" and any(
        is_named_for_evidence(profile.name) for profile in blank
    ):
        return AmbiguityError(
            f"The results are blank, or are formulas with no saved values. {SAVE_AGAIN}."
        )
    named = [p for p in columns if names_the_winner(p)]
    bets = draft.layout.has("bet") or any(p.winners and p.name.has("bet") for p in columns)
    if bets and all(profile.flags for profile in named):
        return AmbiguityError(
            "The log has bets, but not who won each coup, so nothing can be checked. "
            "Log the winner, the totals or the cards as well."
        )
    for profile in named or columns:
        known = [t for t in profile.values if cells.winner(cells.labelled(t, profile.labels)) >= 0]
        few = len(known) < len(profile.values) <= min(MOST_CODES, sum(profile.values.values()) / 2)
        few &= not any(set(text) & set(":={") for text in profile.values)  # keys, and no codes
        if few and (named or known or (len(columns) < 3 and len(profile.values) == len(WINNERS))):
            return AmbiguityError(
                f"Column {quoted(profile.heading)} holds {listed(map(quoted, profile.values))}, "
                f"and simulators differ on which winner each means. {label_remedy(draft, profile)}"
            )
    seen = ", ".join(profile.seen() for profile in columns[:6]) or quoted(first_line, 80)
    return InputError(
        f"Nothing here reads as winners, totals, cards or counts. Seen: {seen}. Give each column's "
        f"role with {argument('columns')}, and coded winners with {argument('labels')}. For other "
        f"text, give a regular expression with a group for each role, such as "
        f"(?P<winner>\\w+), with {argument('pattern')}."
    )
