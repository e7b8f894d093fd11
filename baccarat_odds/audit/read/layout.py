"""How a log is read: a value that can be printed, saved, edited and passed back."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, get_args, get_origin, get_type_hints

from ...model.cards import WINNERS
from ...support.errors import InputError, about, choose, quoted
from ...support.files import FilePath
from ...support.numbers import amount, whole
from ...support.toml_files import FILE_SCHEMA, toml_file, toml_text
from . import roles
from .blocks import MAX_COLUMNS
from .cells import label_key
from .console.words import FACES
from .spellings import CODINGS, NAMES

# The order of cards that are not sorted into hands: P is Player's, and B Banker's.
CardOrder = Literal["PBPB", "BPBP", "PPBB", "BBPP", "Player's hand first", "Banker's hand first"]
ZeroThird = Literal["a ten", "no card", "as due"]
Tallies = Literal["separate", "running", "shares"]
Strength = Literal["nothing", "counts", "winners", "totals", "cards"]

STRENGTHS: tuple[Strength, ...] = get_args(Strength)

_HEADING = (
    "# How baccarat-odds reads a log. Pass it back with --layout.\n"
    "# docs/logs.md explains each key, and the roles under [columns].\n"
)


@dataclass(frozen=True)
class Layout:
    # From bytes to rows.
    format: str
    parts: tuple[str, ...] = ()  # members, sheets, tables or JSON paths
    encoding: str = ""
    separator: str = ""
    header: int = 0  # its row, if there is one
    width: int = 0
    pattern: str = ""
    sides: Mapping[str, str] = field(default_factory=dict)  # a console's, and its faces
    bare_cards: bool = False  # its cards have no suits, so a number may be one
    opens: tuple[str, ...] = ()  # the sentences with which a coup begins
    sentences: Mapping[str, str] = field(default_factory=dict)  # each with its slots' uses
    # From rows to coups.
    snapshots: bool = False  # each list or road repeats the one before, and adds to it
    unpack: tuple[str, ...] = ()  # columns that hold JSON
    side_column: str = ""  # each hand, or each card, has a row, and this says whose
    grouped_by: str = ""  # which of those rows are one coup; by default, each two
    per_side: tuple[str, ...] = ()  # the columns that differ by side
    several_rows: bool = False  # a coup has a row for each bet
    stages: bool = False  # cards with no winner are an early stage of the next coup
    restarts: bool = False  # where the coups' numbers go back, a shoe begins
    # From cells to evidence.
    dotted_thousands: tuple[str, ...] = ()  # columns in which 2.000 is two thousand
    cards: str = NAMES
    order: CardOrder = "PBPB"
    zero_third: ZeroThird = "a ten"
    tallies: Tallies = "separate"
    stake: str = ""  # where no column gives it
    ignore: tuple[str, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict)  # role to heading
    labels: Mapping[str, str] = field(default_factory=dict)

    def has(self, *wanted: str) -> bool:
        return all(role in self.columns for role in wanted)

    def with_roles(self, chosen: Mapping[str, str]) -> "Layout":
        return replace(self, columns={**self.columns, **chosen})

    def without(self, *unwanted: str) -> "Layout":
        return replace(self, columns={r: h for r, h in self.columns.items() if r not in unwanted})

    def of_kind(self, *kinds: str) -> list[str]:
        """The roles of these kinds, with any tag."""
        return [role for role in self.columns if roles.parts(role)[0] in kinds]

    @property
    def has_cards(self) -> bool:
        return any(role in self.columns for role in roles.CARDS)

    @property
    def has_winners(self) -> bool:
        """Whether the log gives them itself, and not only cards or totals that imply them."""
        return self.has("winner") or self.strength in ("winners", "counts")

    @property
    def winner_follows_from_the_bet(self) -> bool:
        return self.strength == "winners" and not self.has("winner") and not self.has("road")

    @property
    def strength(self) -> Strength:
        """The best evidence that it reads."""
        if self.has_cards:
            return "cards"
        if self.has(*roles.TOTALS):
            return "totals"
        if self.has("winner", "count"):
            return "counts"
        if self.has("winner") or self.has("road") or self.has("bet", "bet_result"):
            return "winners"
        return "counts" if self.has(*roles.TALLIES[:2]) else "nothing"


def layout_text(layout: Layout) -> str:
    """The layout's file. Keys at their usual values are left out."""
    usual = vars(Layout(""))
    keys = {key: value for key, value in vars(layout).items() if value != usual[key]}
    return _HEADING + toml_text({"schema": FILE_SCHEMA} | keys)


def read_layout(path: FilePath) -> Layout:
    kinds = get_type_hints(Layout)
    with toml_file(path, [entry.name for entry in fields(Layout)]) as data:
        if "format" not in data:
            raise InputError('It has no format. Add one, as in format = "delimited".')
        values = {}
        for key, value in data.items():
            with about(f"{key}:"):
                values[key] = _checked(key, value, kinds[key])
        return Layout(**values)


def _checked(key: str, value: Any, kind: Any) -> Any:
    if kind is int:
        return whole(value, "a number", 0, MAX_COLUMNS)
    if key == "stake":
        return str(float(amount(value, "the stake")))
    if get_origin(kind) is Literal or key == "cards":
        choices = {word.lower(): word for word in get_args(kind) or CODINGS}
        return choices[choose(value, choices, "value")]
    wanted = {tuple: list, None: kind}.get(get_origin(kind), dict)
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    if not isinstance(value, wanted) or not all(isinstance(item, str) for item in items):
        example = {str: '"text"', bool: "true", list: '["a", "b"]', dict: 'a table of key = "text"'}
        raise InputError(f"Cannot use {quoted(value)}. Write it like {example[wanted]}.")
    if key == "columns":
        return {roles.read_role(role): heading for role, heading in value.items() if heading}
    if key == "sides":
        return {
            word.lower(): meaning if meaning in FACES else choose(meaning, WINNERS, "side")
            for word, meaning in value.items()
        }
    if key == "labels":
        return {label_key(label): meaning.lower() for label, meaning in value.items()}
    return tuple(value) if wanted is list else value
