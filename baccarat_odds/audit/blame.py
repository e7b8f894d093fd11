"""Whether a finding may be laid on the simulator, or may come of misreading its log.

A fault is steady, and a misreading is not. A real bug is a short rule that explains every illegal
coup, and leaves the rest of the log agreeing with itself. So where the reading rests on a guess and
nothing bears it out, the findings are withdrawn, and the user is asked.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ..model.cards import SIDES, WINNERS
from ..support.errors import argument, listed, quoted
from .checks import CheckResult
from .checks.payouts import Payouts
from .checks.replay import Replay
from .findings import READING
from .infer import Draft
from .infer.leftovers import Unread, leftovers
from .log import LogPart
from .read import roles
from .read.names import read_name
from .statistics import Fit, p_value

_SHORT_RULE = 3  # causes
_CONFIRMS = 0.97  # the share of coups in which two kinds of evidence must agree
_MOSTLY = 0.8  # the same, for a winner beside totals, where nothing else can bear them out
_COUP = (*roles.CARDS, *roles.TOTALS, "winner")
_WELL_KNOWN = ("no-commission",)  # every wrong win is just the stake, which no misreading gives
_NO_DRAWS = "no-third-cards"
_OF_MONEY = "payouts"
_IN_SENTENCES = ("console", "key-value")
_OFF = 0.001  # a p-value


def without_guesswork(
    results: Sequence[CheckResult | Fit], parts: Sequence[LogPart], replay: Replay, payouts: Payouts
) -> list[CheckResult | Fit]:
    """The results, with a question in place of any finding that rests on a guess."""
    for part in parts:
        draft = part.draft
        question: Unread | None
        if (guessed := _guessed(draft, _COUP)) and not _is_borne_out(part, replay):
            question = _question(draft, guessed, results, f"{replay.illegal:,} coups are illegal")
        else:
            question = _about_lone_winners(part, results)
        if question:
            return [
                *map(_withdrawn, results),
                CheckResult.not_run(READING, "it is a guess", question),
            ]
        guessed = _guessed(draft, roles.MONEY)
        money = [r for r in results if isinstance(r, CheckResult) and r.name == _OF_MONEY]
        is_at_fault = guessed and money and money[0].findings
        if is_at_fault and not (payouts.losses_fit and _money_is_borne_out(draft, money[0])):
            question = _question(draft, guessed, money, "some bets are paid wrongly")
            asked = CheckResult.not_run(_OF_MONEY, "the reading of the money is a guess", question)
            results = [asked if result is money[0] else result for result in results]
    return list(results)


def _guessed(draft: Draft, kinds: Collection[str]) -> dict[str, str]:
    """The roles of these kinds, if any of them has neither a plain name nor the user's word."""
    layout, options = draft.layout, draft.options
    chosen = {role: layout.columns[role] for role in layout.of_kind(*kinds)}
    unconfirmed = set(chosen.values()) - set(draft.given.values())
    is_learnt = layout.format == "console"
    is_a_guess = unconfirmed and (is_learnt or unconfirmed & draft.guessed)
    return chosen if is_a_guess and options.layout is None else {}


def _is_borne_out(part: LogPart, replay: Replay) -> bool:
    if not replay.illegal:
        return True
    is_learnt = part.draft.layout.format == "console"
    if part.skips.lost > (1 - _CONFIRMS) * max(replay.seen.values()):
        return False
    seen, at_odds, diagnosis = replay.seen, replay.at_odds, replay.diagnosis
    if not seen["draws"]:
        agree = 1 - max(at_odds.values()) / max(seen.values())
        enough = _CONFIRMS if is_learnt else _MOSTLY
        return agree >= enough or (diagnosis.explains_all and diagnosis.causes <= _SHORT_RULE)
    shown = {aspect: seen[aspect] / seen["draws"] for aspect in seen if aspect != "draws"}
    lacks_results = 1 - _MOSTLY < shown["winner"] < (1 if replay.has_overlong_hands else _MOSTLY)
    if is_learnt and lacks_results:
        return False  # coups with no result may be the parts of others, or run into them
    witnesses = [aspect for aspect, share in shown.items() if share >= _MOSTLY]
    if any(at_odds[aspect] <= (1 - _CONFIRMS) * seen[aspect] for aspect in witnesses):
        return True
    if replay.readings or replay.has_overlong_hands:
        return False
    if not witnesses and any(fault.name == _NO_DRAWS for fault in diagnosis.known_faults()):
        return False  # any four numbers could be read so
    all_legal = not at_odds["draws"]  # which no misreading of the cards would leave them
    return all_legal or (diagnosis.explains_all and diagnosis.causes <= _SHORT_RULE)


def _about_lone_winners(part: LogPart, results: Sequence[CheckResult | Fit]) -> Unread | None:
    """Winners with no plain name, and no cards or totals, have only their counts to show for them.

    Where those are off, a misreading is likelier than a fault if a side never wins, or if much of
    the log was not understood.
    """
    draft, layout = part.draft, part.draft.layout
    heading = layout.columns.get("winner", "")
    name = read_name(heading)
    is_named = layout.format not in _IN_SENTENCES and name.has("result") and not name.strange
    is_told = "winner" in draft.given or draft.options.layout
    if layout.strength != "winners" or not heading or is_named or is_told:
        return None
    fits = {fit.test: fit for fit in results if isinstance(fit, Fit)}
    found = [r for r in results if isinstance(r, CheckResult) and r.findings]
    found = [result for result in found if result.name != _OF_MONEY]
    is_off = found or any(p is not None and p < _OFF for p in map(p_value, fits.values()))
    if not is_off or "winners" not in fits:
        return None
    counts = dict(zip(WINNERS, fits["winners"].observed.tolist()))
    mostly_read = part.skips.lost <= (1 - _MOSTLY) * sum(counts.values())
    if all(counts[side] for side in SIDES) and mostly_read and not any(leftovers(draft)):
        return None
    wins = listed(f"{winner.title()} {count:,}" for winner, count in counts.items())
    return _question(draft, {"winner": heading}, [], f"the results are {wins}")


def _money_is_borne_out(draft: Draft, money: CheckResult) -> bool:
    """Whether each wrong pay is one rule, which holds every time or is a well-known mistake.

    Where a column was guessed and other money fits no bet, the wrong column may have been taken.
    """
    ledgers = {draft.layout.columns[role] for role in draft.layout.of_kind(*roles.LEDGERS)}
    if ledgers <= draft.guessed and any(draft.profiles[e.name].numbers for e in leftovers(draft)):
        return False
    findings = [f for f in money.findings if f.cause not in _WELL_KNOWN]
    vague = [f for f in findings if f.steady is False or f.cause == "wrong-payout"]
    return not findings or (not vague and any(finding.steady for finding in findings))


def _question(
    draft: Draft, guessed: dict[str, str], results: Sequence[CheckResult | Fit], what: str
) -> Unread:
    findings = [f for result in results if isinstance(result, CheckResult) for f in result.findings]
    example = f" {findings[0].message}" if findings else ""
    headings = list(guessed.values())
    return Unread(
        headings[-1],
        f"The roles of {listed(map(quoted, headings))} are a guess that the log does not bear out. "
        f"Read so, {what}.{example} To see the reading, pass {argument('save_layout')}",
        f"If it is right, say so with {draft.option(guessed)}",
    )


def _withdrawn(result: CheckResult | Fit) -> CheckResult:
    name = result.test if isinstance(result, Fit) else result.name
    asked = CheckResult.not_run(name, "the reading is a guess")
    return replace(asked, unread=result.unread) if isinstance(result, CheckResult) else asked
