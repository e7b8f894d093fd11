"""The subcommands. Each calls one public function."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any

import typer

import baccarat_odds

from ..analyses.house_edges import left_out_notes
from ..bets.catalogue import MAIN_BETS, all_bets
from ..game.errors import InputError, choose, quoted
from ..game.files import replacing
from ..game.procedure import Procedure
from ..game.rules import Rules
from ..game.shoe import TABLES, Shoe
from .options import Held, Output, OwnBets, Seed, Text, option, with_groups

api: Any = baccarat_odds  # which reads numbers given as text, whatever its annotations say

COMMANDS: dict[str, Callable[..., None]] = {}

BetName = Annotated[Text, typer.Argument(metavar="BET", help="A bet's name.", show_default=False)]
BetNames = Annotated[
    list[str] | None, typer.Argument(metavar="[BET]...", help="Bets' names.", show_default=False)
]
Chip = Annotated[Text, option("AMOUNT", "Round wins down to this chip, as in 0.25.")]
Uses = Annotated[str, option("total|cards", "What this side tells apart. Default cards.")]


def command(name: str) -> Callable[[Callable[..., None]], Any]:
    return lambda function: COMMANDS.setdefault(name, function)


def build_app(first_word: str) -> typer.Typer:
    """The application. If a subcommand is named, start-up does not pay for building the rest."""
    app = typer.Typer(
        callback=lambda: None,
        help="Exact baccarat odds. With no command it prints the eight-deck odds.",
        epilog="Exit codes: 0 fine; 1 a check failed; 2 bad input; 3 too little data to judge.",
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in [first_word] if first_word in COMMANDS else COMMANDS:
        app.command(name)(with_groups(COMMANDS[name]))
    return app


@command("odds")
def odds(
    shoe: Shoe,
    rules: Rules,
    own: OwnBets,
    output: Output,
    names: BetNames = None,
    everything: Annotated[bool, typer.Option("--all", help="The whole catalogue.")] = False,
    player: Held = "",
    banker: Held = "",
    stake: Annotated[Text, option("AMOUNT", "The stake, for --chip.")] = None,
    chip: Chip = None,
) -> None:
    """Each bet's return table and house edge.

    By default: banker, player and tie, or the bets in --bets.
    """
    held = {"player": player, "banker": banker}
    if everything:
        names = [*all_bets(rules), *own.names, *(names or ())]
    bets = own.choose(names or own.names or MAIN_BETS, rules)
    result = api.odds(shoe, bets, rules, **held, stake=stake, chip=chip, skip_unknown=everything)
    output.show(result)
    if result.left_out and (output.format not in (None, "text") or output.path):
        print(*left_out_notes(result.left_out), file=sys.stderr)


@command("rules")
def rules(rules: Rules, output: Output) -> None:
    """The drawing rules in force, as a table."""
    output.show(api.drawing_rules(rules))


@command("tables")
def tables(
    out: Annotated[str, option("DIR", "The folder. Default tables.")] = "tables",
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; exit 1 on any difference.")
    ] = False,
) -> None:
    """Write the published tables, or check them."""
    if check:
        stale = api.check_tables(out)
        print("\n".join(f"Differs: {path}" for path in stale) or f"The tables in {out} are right.")
        raise typer.Exit(1 if stale else 0)
    files = api.write_tables(out)
    for table in ("big", "mini"):
        print(f"{TABLES[table]} DECKS\n\n{api.odds(Shoe(TABLES[table]))}\n")
    print(f"Wrote {len(files)} files. Start at {files[0]}.", file=sys.stderr)


@command("bets")
def bets(shoe: Shoe, rules: Rules, own: OwnBets, output: Output, names: BetNames = None) -> None:
    """The catalogue: rules, pays, edges and sources."""
    chosen = own.choose(names or [*all_bets(rules), *own.names], rules)
    output.show(api.catalogue(shoe, chosen, rules))


@command("together")
def together(
    shoe: Shoe,
    rules: Rules,
    own: OwnBets,
    output: Output,
    stakes: Annotated[
        list[str], typer.Argument(metavar="BET=STAKE...", help="As in banker=10 tie=1.")
    ],
    player: Held = "",
    banker: Held = "",
    chip: Chip = None,
) -> None:
    """The variance of several bets on the same coup."""
    pairs = [entry.rpartition("=")[::2] if "=" in entry else (entry, "1") for entry in stakes]
    chosen = own.choose([name for name, _ in pairs], rules)
    if len(chosen) < len(pairs):
        raise InputError(f"A bet comes twice in {quoted(' '.join(stakes))}. Give it one stake.")
    staked = {bet: stake for bet, (_, stake) in zip(chosen, pairs)}
    output.show(api.together(staked, shoe, rules, player=player, banker=banker, chip=chip))


@command("formula")
def formula(rules: Rules, own: OwnBets, output: Output, name: BetName = None) -> None:
    """A bet's edge in closed form, in the decks d."""
    output.show(api.formula(own.one(name, rules), rules))


@command("price")
def price(
    shoe: Shoe,
    rules: Rules,
    own: OwnBets,
    output: Output,
    edge: Annotated[str, option("5%", "The house edge wanted.")],
    name: BetName = None,
    line: Annotated[Text, option("N|LABEL", "The line to price, where several win.")] = None,
    player: Held = "",
    banker: Held = "",
) -> None:
    """The pay that gives a wanted edge."""
    bet = own.one(name, rules)
    output.show(api.price(bet, edge, shoe, rules, line=line, player=player, banker=banker))


@command("removal")
def removal(shoe: Shoe, rules: Rules, own: OwnBets, output: Output, name: BetName = None) -> None:
    """The effect of removing one card of each kind."""
    output.show(api.removal(own.one(name, rules), shoe, rules))


@command("shoe")
def shoe(
    shoe: Shoe,
    rules: Rules,
    procedure: Procedure,
    output: Output,
    shoes: Annotated[Text, option("N", "Shoes to simulate. Default 100,000.")] = None,
    seed: Seed = "0",
) -> None:
    """The burn, the cut card and coups per shoe."""
    output.show(api.burn_and_cut(shoe, rules, procedure, **_given(shoes=shoes, seed=seed)))


@command("count")
def count(
    shoe: Shoe,
    rules: Rules,
    own: OwnBets,
    procedure: Procedure,
    output: Output,
    name: BetName = None,
    tags: Annotated[Text, option("T0,...,T9", "Tags by points. With none: perfect play.")] = None,
    trigger: Annotated[Text, option("N", "Bet at or above this true count.")] = None,
    shoes: Annotated[Text, option("N", "Shoes to simulate. Default 10,000.")] = None,
    seed: Seed = "0",
) -> None:
    """How far counting cards beats a bet."""
    settings = _given(tags=tags, trigger=trigger, shoes=shoes, seed=seed)
    output.show(api.count(own.one(name, rules), shoe, rules, procedure, **settings))


@command("deal")
def deal(
    shoe: Shoe,
    rules: Rules,
    procedure: Procedure,
    coups: Annotated[str, option("N", "Coups to deal. Default 1,000.")] = "1000",
    seed: Seed = "0",
    out: Annotated[Text, option("FILE", "Write here.")] = None,
    format: Annotated[str, typer.Option(hidden=True)] = "csv",
) -> None:
    """A correct reference log, as CSV."""
    choose(format, ["csv"], "format for a log")
    dealt = api.deal(coups, shoe, rules, procedure, seed=seed)
    first = next(dealt)
    rows = chain([first._fields, first], dealt)
    pattern = ",".join(["%s"] * len(first)) + "\n"
    with replacing(out) if out not in (None, "-") else nullcontext(sys.stdout.buffer) as file:
        while text := "".join(pattern % row for row in islice(rows, 10_000)):
            file.write(text.encode())
        file.flush()


@command("validate")
def validate(
    shoe: Shoe,
    rules: Rules,
    output: Output,
    files: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FILE]...", help="Logs; - is standard input.", show_default=False),
    ] = None,
    banker_wins: Annotated[Text, option("N", "A bare count, in place of a file.")] = None,
    player_wins: Annotated[Text, option("N", "A bare count, in place of a file.")] = None,
    ties: Annotated[Text, option("N", "A bare count, in place of a file.")] = None,
    columns: Annotated[
        Text,
        option(
            "ROLES",
            "A role for each column (_,player_cards,banker_cards,winner), or for some "
            "(winner=Result,shoe=). Others: player_total, player_1 to banker_3, card_1 to card_6, "
            "cards, road, bet, stake, payout, banker_wins, player_wins, ties.",
        ),
    ] = None,
    labels: Annotated[Text, option("PAIRS", "What values mean: 0=player,1=banker,2=tie.")] = None,
    coups: Annotated[Text, option("N", "The sample's size, for a log of shares.")] = None,
    no_ties: Annotated[bool, typer.Option("--no-ties", help="The log leaves ties out.")] = False,
    alpha: Annotated[Text, option("P", "The chance of a false alarm. Default 0.001.")] = None,
    min_coups: Annotated[Text, option("N", "The fewest coups that can pass. Default 200.")] = None,
) -> None:
    """Whether a simulator's output is right, and if not, why.

    Reads CSV, xlsx, JSON, JSON Lines, gzip, key: value lines, roads and summaries as they are.
    Exits 0 if consistent, 1 if inconsistent, and 3 if there is too little to judge.
    """
    counts = _given(banker_wins=banker_wins, player_wins=player_wins, ties=ties)
    if bool(files) == bool(counts):
        raise InputError(
            "Give log files (- is standard input), or else --banker-wins, --player-wins and --ties."
        )
    settings = _given(columns=columns, labels=labels, coups=coups, alpha=alpha, min_coups=min_coups)
    logs = [Path(name) if name != "-" else name for name in files or ()]
    result = api.validate(logs or counts, shoe, rules, no_ties=no_ties, **settings)
    output.show(result)
    raise typer.Exit({"consistent": 0, "inconsistent": 1, "inconclusive": 3}[result.verdict])


@command("vectors")
def vectors(rules: Rules, output: Output) -> None:
    """Test cases for a simulator in any language, as CSV."""
    output.show(api.vectors(rules), default="csv")


@command("chemin-de-fer")
def chemin_de_fer(
    shoe: Shoe,
    output: Output,
    player_uses: Uses = "cards",
    banker_uses: Uses = "cards",
    commission: Annotated[str, option("5%", "Taken from Banker's wins. Default none.")] = "0",
) -> None:
    """Optimal play and the value of chemin de fer."""
    uses = {"player_uses": player_uses, "banker_uses": banker_uses}
    output.show(api.chemin_de_fer(shoe, **uses, commission=commission))


@command("banque")
def banque(
    shoe: Shoe,
    output: Output,
    split: Annotated[
        str, option("1/2", "The first hand's share of the stake. Default 1/2.")
    ] = "1/2",
) -> None:
    """Optimal play and the value of baccarat banque."""
    output.show(api.banque(shoe, split=split))


@command("report")
def report(shoe: Shoe, rules: Rules, own: OwnBets, output: Output, names: BetNames = None) -> None:
    """A game's whole math report, as one HTML file.

    It covers banker, player and tie, any bets named, and those in --bets.
    """
    if output.path is None and output.format is None and sys.stdout.isatty():
        raise InputError("The report is a web page. Say where to write it: --out report.html")
    chosen = own.choose([*MAIN_BETS, *(names or ()), *own.names], rules)
    output.show(api.report(shoe, chosen, rules), default="html")


def _given(**values: str | None) -> dict[str, str]:
    """The options that were given; the library has the defaults of the rest."""
    return {name: value for name, value in values.items() if value is not None}
