"""`validate`: whether a simulator's output fits the rules and the exact odds."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from fractions import Fraction
from typing import Any, Unpack

from ..coup.assumptions import Assumptions
from ..model.bets.catalogue import Bets, listed_bets
from ..model.cards import WINNERS
from ..model.keywords import Keywords, takes_keywords
from ..model.rules import RulesLike
from ..model.seats import TIE
from ..model.shoe import Shoe
from ..support.errors import InputError, argument, plural, quoted
from ..support.files import FilePath, check_writable, spare_inputs, write_files
from ..support.numbers import Number, Whole, amount, exact, whole
from .audit import Audit, Judgement, about_log
from .checks.outcomes import Outcomes
from .checks.payouts import Payouts
from .checks.replay import Replay
from .checks.stock import Stock
from .diagnosis import suspects
from .diagnosis.as_dealt import AsDealt
from .findings import Suspect
from .log import LateEvidenceError, Log
from .log_report import NotChecked, Validation
from .read import cells
from .read.book import Book
from .read.layout import layout_text, read_layout
from .read.options import Columns, GivenLabels, Options, read_columns, read_labels
from .read.sources import name_of
from .read.tallies import MAX_COUPS
from .verdict import Ruling


@takes_keywords
def validate(
    log: Any,
    shoe: Shoe | None = None,
    rules: RulesLike = None,
    *,
    columns: Columns | None = None,
    labels: GivenLabels | None = None,
    coups: Whole | None = None,
    no_ties: bool = False,
    alpha: Number = "0.001",
    min_coups: Whole = 200,
    ignore: str | Iterable[str] = (),
    part: str | None = None,
    pattern: str | None = None,
    layout: FilePath | None = None,
    bets: Bets = (),
    chip: Number | None = None,
    save_layout: FilePath | None = None,
    save_rules: FilePath | None = None,
    **keywords: Unpack[Keywords],
) -> Validation:
    """Replay a log against the rules, settle its bets, and test it against the exact odds.

    - `log`: a path, a list of paths, an open file, a DataFrame, a list of records, or counts such
      as {"banker": 4586, "player": 4462, "tie": 952}.
    - `alpha`: the chance of a false alarm, over all the tests together.
    - `min_coups`: the fewest coups that can pass.
    - `bets`: the house's own bets, or the catalogue's with other pays.
    - `chip`: wins are rounded down to whole chips of this size.
    - `no_ties`: whether the log leaves ties out.
    - `coups`: the size of the sample, for a log that gives only shares.
    - `save_rules`: a path at which to write the draws that the log follows.

    A log is usually read with no help. These say how to read one that is not:

    - `columns`: the role of each column, or of some, as in {"winner": "Result"}.
    - `labels`: what values mean, as in {0: "player", 1: "banker", 2: "tie"}.
    - `ignore`: columns, parts or bets to leave out.
    - `part`: the sheet, JSON path, table or archive member to read.
    - `pattern`: a regular expression, each match of which is a coup.
    - `save_layout`, `layout`: a path at which to write how the log was read, and one from which to
      read it just so.
    """
    assumed = Assumptions.of(shoe, rules)
    book = Book(assumed.rules, listed_bets(bets, assumed.rules))
    assumed = assumed.with_bets(filter(None, book.bets))
    budget, enough = _read_alpha(alpha), whole(min_coups, "the fewest coups", 0, MAX_COUPS)
    smallest = None if chip is None else amount(chip, "the chip")
    options = Options(
        *read_columns(columns),
        labels=read_labels(labels, lambda name: book.find(name) is not None),
        ignore=(ignore,) if isinstance(ignore, str) else tuple(map(str, ignore)),
        part=part,
        pattern=pattern,
        layout=None if layout is None else read_layout(layout),
        coups=None if coups is None else whole(coups, "the number of coups", 1, MAX_COUPS),
        no_ties=no_ties,
    )
    sources = list(log) if _is_several(log) else [log]
    _check_bare_counts(log)
    _check_outputs([path for path in (save_layout, save_rules) if path is not None], sources)

    with ExitStack() as stack:
        logs = [_opened(source, options, book, stack) for source in sources]
        audit = _audited(logs, assumed, no_ties, smallest)
    judgement = audit.judged(float(budget))
    _ask_about_ties(audit, judgement)
    result = _concluded(logs, audit, judgement, {"alpha": budget, "min_coups": enough})

    files = {}
    if save_layout is not None:
        files[os.fspath(save_layout)] = _layout_file(logs).encode()
    if save_rules is not None:
        files[os.fspath(save_rules)] = _rules_file(audit).encode()
    write_files(files)
    return result


def _read_alpha(alpha: Number) -> Fraction:
    budget = exact(alpha, "alpha")
    if not 0 < budget < 1:
        raise InputError(
            f"Cannot use {quoted(alpha)} as alpha. Give a chance between 0 and 1, like 0.001."
        )
    return budget


def _is_several(log: Any) -> bool:
    """Whether this is a list of logs, rather than one log's list of coups."""
    if not isinstance(log, list | tuple) or not log:
        return False
    paths = all(isinstance(item, str | os.PathLike) for item in log)
    if paths and any(isinstance(item, str) and cells.road(item, {}) for item in log[:20]):
        return False
    return paths or all(hasattr(item, "iloc") for item in log)


def _check_bare_counts(log: Any) -> None:
    """They get none of the leeway that a log's text does."""
    if isinstance(log, Mapping) and all(
        str(key).split("_")[0].rstrip("s") in WINNERS for key in log
    ):
        for key, value in log.items():
            if isinstance(value, str | int | float):
                exact(value, f"the count for {key}")


def _check_outputs(outputs: Sequence[FilePath], sources: Sequence[Any]) -> None:
    for path in outputs:
        check_writable(path)
        spare_inputs(path, [source for source in sources if isinstance(source, str | os.PathLike)])
    if len(set(map(os.path.realpath, outputs))) < len(outputs):
        raise InputError("The layout and the rules would be saved in one file. Name two.")


def _opened(source: Any, options: Options, book: Book, stack: ExitStack) -> Log:
    with about_log(name_of(source) if isinstance(source, str | os.PathLike) else None):
        return Log(source, options, book, stack)


def _audited(
    logs: Sequence[Log], assumed: Assumptions, no_ties: bool, chip: Fraction | None
) -> Audit:
    while True:  # a log can be surprised only so often
        try:
            return Audit(logs, assumed, no_ties, chip)
        except LateEvidenceError:
            continue


def _ask_about_ties(audit: Audit, judgement: Judgement) -> None:
    setting, ties = audit.setting, int(audit.check(Outcomes).winners[TIE])
    no_ties = argument("no_ties", True)
    if setting.no_ties and ties:
        raise InputError(
            f"{no_ties} was given, but the log has {plural(ties, 'tie')}. Leave it out."
        )
    only_statistics = {finding.check for finding in judgement.findings} == judgement.rejected
    if (
        "winners" in judgement.rejected
        and only_statistics
        and not (ties or setting.no_ties or audit.tallied)
    ):
        raise InputError(
            f"There is no tie in {plural(setting.coups, 'coup')}, where about "
            f"{setting.coups * setting.right.winners[TIE]:,.0f} were expected. If the log leaves "
            f"ties out, pass {no_ties}. If it should have them, the simulator is losing its ties."
        )


def _concluded(
    logs: Sequence[Log], audit: Audit, judgement: Judgement, settings: dict[str, Any]
) -> Validation:
    setting, replay, outcomes = audit.setting, audit.check(Replay), audit.check(Outcomes)
    unread = [*(entry for log in logs for entry in log.unread()), *judgement.unread]
    sample = suspects.Sample(
        setting.assumed,
        setting.no_ties,
        judgement.fits,
        setting.coups,
        replayed=replay.seen["draws"],
        compared=replay.seen["winner"],
        deep_shoes=audit.check(Stock).dealt_deep,
    )
    blamed = replay.illegal and judgement.findings
    unseen = (
        []
        if judgement.findings
        else suspects.unseen(sample, outcomes.winners_fit(), judgement.share)
    )
    return Validation(
        verdict=_ruling(judgement, bool(unread), setting.coups >= max(1, settings["min_coups"])),
        findings=tuple(judgement.findings),
        _as_dealt=AsDealt.of(replay.diagnosis, setting.assumed) if blamed else None,
        coups=setting.coups,
        illegal_coups=replay.illegal if blamed else 0,
        counts=dict(zip(WINNERS, outcomes.winners.tolist())),
        suspects=tuple(_suspects(judgement, sample, replay)),
        other_readings=tuple(replay.readings or ()),
        checks=tuple(judgement.checks),
        unseen_faults=tuple(unseen),
        unread=tuple(NotChecked(entry.name, str(entry)) for entry in dict.fromkeys(unread)),
        _basis={
            "cards": sample.replayed,
            "totals": replay.seen["totals"],
            "bets": audit.check(Payouts).settled,
        },
        _allowances=tuple(_allowances(audit)),
        _expected=tuple(setting.right.winners.tolist()),
        _logs=[part.account() for part in audit.parts],
        _assumed=setting.assumed,
        _settings=settings,
    )


def _allowances(audit: Audit) -> Iterator[str]:
    yield from audit.check(Payouts).allowances()
    if any(part.draft.layout.zero_third == "as due" for part in audit.parts):
        yield "A third card of 0 was read as a ten or as none, so a wrong draw can hide behind it."


def _ruling(judgement: Judgement, unread: bool, enough: bool) -> Ruling:
    if judgement.findings:
        return "inconsistent"
    return "consistent" if enough and not unread else "inconclusive"


def _suspects(judgement: Judgement, sample: suspects.Sample, replay: Replay) -> list[Suspect]:
    """What the coups themselves show, and failing that, what the counts fit."""
    shown = judgement.suspects
    counts_are_off = judgement.rejected & {
        "winners",
        "final totals",
        "cards per coup",
        "card values",
    }
    if not counts_are_off or (replay.illegal and replay.diagnosis.changes_the_game):
        return shown
    named = {suspect.name for suspect in shown}
    fitting = suspects.fitting(sample, replay_is_clean=replay.illegal * 100 < sample.coups)
    return [*shown, *(suspect for suspect in fitting if suspect.name not in named)]


def _layout_file(logs: Sequence[Log]) -> str:
    texts = {layout_text(log.layout) for log in logs}
    if len(texts) > 1:
        raise InputError("The logs are laid out differently. Save the layout of one at a time.")
    return texts.pop()


def _rules_file(audit: Audit) -> str:
    replay, assumed = audit.check(Replay), audit.setting.assumed
    if not replay.seen["draws"]:
        raise InputError(
            f"The log has no cards to learn its draws from. Leave out {argument('save_rules')}."
        )
    return AsDealt.of(replay.diagnosis, assumed).rules_file(assumed.rules)
