"""Options to suggest. Each is tried on the sample first, and offered only if it reads well."""

from collections.abc import Mapping
from dataclasses import replace

from ...model.cards import WINNERS
from ...model.seats import TIE
from ...support.errors import InputError, argument
from ..read import cells, roles
from ..read.blocks import Skips
from ..read.decode import Decoder
from ..read.echoes import Facts
from ..read.evidence import illegal
from ..read.options import Options
from .draft import AGREES, Draft

_MOST_AT_ODDS = 0.5  # the share of coups that may contradict themselves
_MOST_TIES = 0.3
_FEWEST = 30  # coups, in which the share of ties tells anything


def tried_columns(draft: Draft, chosen: Mapping[str, str]) -> str:
    """The option that gives these roles; nothing if the sample makes no sense with them."""
    options = replace(draft.options, by_role={**draft.options.by_role, **chosen})
    return draft.option(chosen) if _reads_well(draft, options) else ""


def tried_labels(draft: Draft, labels: Mapping[str, str]) -> str:
    """The option that gives these meanings; nothing if the sample makes no sense with them."""
    keyed = {cells.label_key(label): meaning for label, meaning in labels.items()}
    options = replace(draft.options, labels={**draft.options.labels, **keyed})
    pairs = ",".join(f"{label}={meaning}" for label, meaning in labels.items())
    return argument("labels", pairs) if _reads_well(draft, options) else ""


def name_the_roles() -> str:
    return f"No reading that was tried fits. Give each column's role with {argument('columns')}."


def _reads_well(draft: Draft, options: Options) -> bool:
    from . import sniff

    if draft.on_trial:
        return False
    try:
        trial = Draft(draft.shape, draft.block, options, draft.book)
        trial.on_trial = True
        if options.layout is None:
            sniff(trial)
        return trial.layout.strength == "counts" or _is_coherent(trial)
    except InputError:
        return False


def _is_coherent(draft: Draft) -> bool:
    """Most rows are coups, most agree with themselves, and ties are few."""
    layout = draft.layout
    if layout.strength == "nothing" or not len(draft.rows):
        return False
    coups = next(Decoder(layout, draft.book, Skips(), draft.parsers()).decode(draft.rows))
    if len(coups) < len(WINNERS) or (len(coups) < AGREES * len(draft.rows) and not layout.stages):
        return False
    at_odds, facts = illegal(coups, draft.book.rules.drawing), Facts(coups, layout, draft.book)
    for role in filter(roles.is_echo, coups.extras):
        at_odds |= facts.compare(role, coups.extras[role])[1]
    few_ties = len(coups) < _FEWEST or (coups.best_winner == TIE).mean() <= _MOST_TIES
    return bool(at_odds.mean() <= _MOST_AT_ODDS and few_ties)
