"""Logs with no header: try the orders of columns that simulators use."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from ..game.errors import listed
from ..game.rules import Drawing
from .checks.replay import illegal_coups
from .reading.blocks import Block, Skips
from .reading.columns import Plan, plan_columns
from .reading.decoder import Decoder
from .reading.options import DEALT_ROLES, SIDES, AmbiguityError, Options

_ENOUGH = 20  # legal coups that vouch for an order of columns


def name_columns(block: Block, plan: Plan, options: Options, drawing: Drawing) -> Plan:
    """For a log with no header: the one usual order of columns that makes it legal, if any."""
    free = [c for name, c in plan.columns.items() if name not in plan.roles.values()]
    hands = [c.heading for c in free if c.hands() and not c.numbers]
    singles = [
        c.heading
        for c in free
        if (c.totals or c.single_cards) and len(c.values) > 2 and not _in_runs(c.texts)
    ]
    orders = []
    for guess in _orders(hands, singles):
        roles = {heading: role for role, heading in (plan.roles | guess).items()}
        in_order = tuple(roles.get(heading) for heading in plan.columns)
        tried = plan_columns(block, replace(options, in_order=in_order))
        evidence = Decoder(tried, options, drawing, Skips()).decode(block)
        unread = len(evidence) - int(evidence.has_cards.sum()) if tried.has_cards else 0
        orders.append((illegal_coups(drawing, evidence) + unread, len(evidence), in_order))
    if not orders:
        return plan
    orders.sort(key=lambda order: order[0])
    (faults, coups, best), (rivals, _, _) = orders[:2]
    words = ",".join(role or "_" for role in best)
    if faults or not rivals or coups < _ENOUGH:
        raise AmbiguityError(
            f"The log has no header, and {listed(hands + singles)} look like cards or totals. Say "
            f"what each column is. The likeliest order is --columns {words}"
        )
    plan = plan_columns(block, replace(options, in_order=best))
    plan.notes.append(f"It has no header. Of the usual orders only one is legal: --columns {words}")
    return plan


def _in_runs(texts: Sequence[str]) -> bool:
    """Whether values mostly repeat or count up, as shoe and coup numbers do."""
    numbers = np.array(
        [int(t) if t.strip().isdecimal() and len(t) < 9 else -9 for t in texts[:300]]
    )
    steps = np.diff(numbers[numbers >= 0])
    return len(steps) > 2 and bool(np.isin(steps, (0, 1)).mean() > 0.8)


def _orders(hands: list[str], singles: list[str]) -> Iterator[dict[str, str]]:
    """Roles for the columns in the orders that simulators use."""
    for (a, b), (c, d) in product((SIDES, SIDES[::-1]), repeat=2):
        totals = [f"{c}_total", f"{d}_total"]
        grouped = [f"{side}_{n}" for side in (a, b) for n in (1, 2, 3)]
        layouts: list[list[str]] = [totals] if (a, len(hands)) == (c, 0) or len(hands) == 2 else []
        if len(hands) != 2:
            alternate = [f"{side}_{n}" for n in (1, 2, 3) for side in (a, b)]
            starts_first = [grouped[n] for n in (0, 1, 3, 4, 2, 5)]
            for cards in (grouped, list(DEALT_ROLES) if a == "player" else alternate, starts_first):
                layouts += [[*totals, *cards], [*cards, *totals], *([cards] if a == c else [])]
            if a == c:
                layouts.append([*grouped[:3], totals[0], *grouped[3:], totals[1]])
                layouts.append([totals[0], *grouped[:3], totals[1], *grouped[3:]])
        elif a == c and len(singles) != 2:
            yield dict(zip([f"{a}_cards", f"{b}_cards"], hands))
        named = dict(zip([f"{a}_cards", f"{b}_cards"], hands)) if len(hands) == 2 else {}
        yield from (
            named | dict(zip(roles, singles)) for roles in layouts if len(roles) == len(singles)
        )
