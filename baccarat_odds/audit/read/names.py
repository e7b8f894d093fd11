"""What a column's name means.

A whole name from a closed list declares a role. Its words, taken one by one, declare nothing, but
may raise a doubt.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache

from ...model.cards import SIDES, WINNERS
from . import roles
from .cells import SIDE_WORDS

_NUMBER = "(?:no|nr|num|number|id|index|idx|count)"
_CARD = "(?:c|card|cards|hand|h|carte|carta|牌)"
_HAND = "(?:cards?|hand|handcards|h|ranks|main|mano|cartas|cartes|手?牌)"
_TOTAL = "(?:t|tot|total|totals|scores?|points?|pts|value|val|sum|点数?|點數?)"
_START = "(?:initial|init|start|starting|opening|original|first2|firsttwo|twocard)"
_WINS = "(?:w|wins?|won|victories|wincount|count|赢|贏|胜|勝|获胜)"
_SHARE = "(?:win)?s?(?:share|rate|ratio|percent|percentage|pct|prob|probability|freq|frequency)"
_ORDINALS = ("first|1st", "second|2nd", "third|3rd|draws?|drawn|extra")
_OUTCOME = "(?:winner|result|outcome)"

BET = "bet|beton|betside|bettype|betchoice|betmade|side|on|wager|wageron|wagerside|wagertype|choice"
BET += "|pick|selection|guess|position|betting|apuesta|aposta|下注"
STAKE = "stake|staked|bet|betamount|betamt|betsize|betunits|wager|wagered|wageramount|wagersize"
STAKE += "|amount|amt|size|units|unitsize|currentbet"
RESULT = "(?:bet|net|hand|round)?(?:payout|paid|payoff|profit|gain|return|returned|winnings|win|won"
RESULT += "|result)|net|pnl|pl|delta|earnings|winamount|amountwon|winloss|profitloss"
_BALANCE = "(?:new|current|end|ending)?(?:balance|bankroll|funds|wallet|money|cash|chips)(?:after)?"
_BALANCE += "|saldo|solde|余额|餘額|所持金|(?:running|cumulative|cum|total)(?:profit|net|pnl|win)"
_BALANCE += "|runningtotal"
# What an object may be wrapped in, as "coup" is in "coup.winner".
_WRAPPERS = re.compile(
    r"^(?:(?:coup|game|round|hands?|data|results?|outcome|payload|msg|event|record|stats)\.)+"
)

_MEANINGS = {
    **{side: words for side, words in SIDE_WORDS.items() if side != "tie"},
    "tie": "tie ties tied push pushes egalite empate 和局 和",
    "draw": "draw draws drew drawn extra",
    "card": "card cards carte cartes carta cartas c rank ranks 牌",
    "hand": "hand h main mano 手牌",
    "total": "total totals tot score scores point points pts value val sum 点数 點數 点 點",
    "first": "first 1st",
    "second": "second 2nd",
    "third": "third 3rd",
    "win": "win wins won winning victories w 赢 贏 胜 勝 获胜 gana gagne vince gewinnt ganha",
    "lose": "lost lose loses losses",
    "result": "winner winners victor ganador gagnant "
    "result results outcome outcomes res r 结果 結果",
    "shoe": "shoe shoes sabot 靴",
    "table": "table room thread worker session run sim",
    "coup": "coup round game deal 局",
    "coups": "coups rounds games hands deals plays trials simulations iterations 回 次 ゲーム",
    "runs": "sessions runs batches threads workers",
    "id": "id no nr num number index idx n seq code",
    "bet": "bet bets wager wagers side on pick choice chosen selection guess position "
    "apuesta aposta 下注",
    "stake": "stake staked wagered betted",
    "amount": "amount amt size units",
    "payout": "payout payouts paid pay profit net pnl return returned winnings gain payoff "
    "delta loss earnings",
    "commission": "commission vig",
    "count": "count counts frequency freq times observed occurrences",
    "share": "share percent percentage pct rate ratio probability prob proportion fraction",
    "start": "initial start starting opening init two original",
    "history": "history road sequence recent pattern window",
    "balance": "balance bankroll running cumulative cum wallet chips funds "
    "money cash capital purse saldo solde fichas 余额 餘額 所持金",
    "final": "final",
    "filler": "after of the s is by has played simulated data you your new current now have "
    "this so far",
    # A column with one of these words is about something else.
    "other": "prev previous last prior lag next predicted prediction streak pair pairs natural "
    "naturals suit suits color colour expected theoretical theory exact edge ev name seat "
    "before left remaining bonus dragon panda diff difference margin error len length "
    "strategy true burn burned discard cut limit max min avg average mean deviation odds",
    "setting": "time timestamp date elapsed took sec seconds ms seed decks",
}
_MARKS = {"pair", "natural"}  # which are about something else, and can be checked too
_WORDS = {word: meaning for meaning, words in _MEANINGS.items() for word in words.split()}
_WORD = re.compile("|".join(sorted(_WORDS, key=len, reverse=True)))


def _names() -> Iterator[tuple[str, str]]:
    """Each role with its names. Of two roles with one name, the cells show which is meant."""
    for side in SIDES:
        who = f"(?:{_words_for(side)})s?"
        yield f"{side}_cards", f"(?:final)?{who}(?:final|{_START})?{_HAND}?(?:final)?|{_HAND}{who}"
        yield f"{side}_0", f"{who}{_CARD}?0"
        for place, ordinal in enumerate(_ORDINALS, 1):
            card = f"{who}(?:{_CARD}?{place}|(?:{ordinal}){_CARD}?)(?:rank|value)?"
            yield f"{side}_{place}", f"{card}|{_CARD}{place}{who}"
        total = f"(?:final)?{who}(?:final)?(?:hand)?{_TOTAL}?(?:final)?"
        yield f"{side}_total", f"{total}|{_TOTAL}{who}"
        yield f"{side}_start", f"{who}{_START}{_TOTAL}?|{_START}{who}{_TOTAL}?"
        yield f"{side}_pair", f"(?:is|has)?{who}pair"
        yield f"{side}_natural", f"(?:is|has)?{who}natural"
    yield "cards", "(?:all|dealt)?cards(?:dealt)?|hand|deal"
    yield from ((f"card_{place}", f"(?:c|card){place}") for place in range(7))
    yield "winner", f"(?:game|round|hand|coup|final|actual)?{_OUTCOME}|winning(?:side|hand)|whowon"
    yield "winner", "win|won|w|res|r|victor|ganador|gagnant|resultat|resultado|结果|結果"
    yield "road", "road|results|winners|outcomes|sequence|history"
    yield "natural", "(?:is|has)?natural"
    yield "mark:either-pair", "(?:is|has|any|either)?pair"
    for winner, flag, so_far, tally in zip(WINNERS, roles.FLAGS, roles.SO_FAR, roles.TALLIES):
        who = f"(?:{_words_for(winner)})s?"
        yield flag, f"(?:is)?{who}{_WINS}" + ("?" if winner == "tie" else "")
        counts = f"(?:total|num|n|numberof)?{who}(?:hands?)?(?:{_WINS}|total|{_SHARE})?"
        yield from ((role, f"{counts}|(?:{_WINS}|{_SHARE}){who}") for role in (so_far, tally))
    size = "(?:total|num|n|numberof)?(?:coups|rounds|games|hands|trials|simulations|iterations)"
    yield "coups", f"{size}(?:played|dealt|simulated)?|total"
    yield "count", f"counts?|times|observed|occurrences|wins|n|value|total|{_SHARE}"
    yield "shoe", f"(?:shoes?|sabot|靴){_NUMBER}?"
    yield "table", f"(?:table|room|thread|worker|session|run|sim){_NUMBER}?"
    yield "coup", f"(?:coup|round|game|hand|deal|局){_NUMBER}?|{_NUMBER}|n|seq"
    yield "bet", BET
    yield "bet_result", f"(?:bet)?{_OUTCOME}(?:ofthebet)?|win|won"
    yield "stake", STAKE
    yield "payout", RESULT
    yield "lost", "lost|loss|amountlost"
    yield "balance", _BALANCE
    yield "commission", "commission|vig"


def _words_for(side: str) -> str:
    return "|".join(map(plain_name, SIDE_WORDS[side].split()))


@cache
def _patterns() -> list[tuple[str, re.Pattern[str]]]:
    return [(role, re.compile(names)) for role, names in _names()]


def plain_name(heading: str) -> str:
    """Letters and digits alone, with no accents: "Player's Card #1" is "playerscardno1"."""
    text = _WRAPPERS.sub("", heading[:200].lower()).replace("%", "percent")
    text = re.sub(r"#(?!\s*\d)", "no", text)
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text))


@lru_cache(maxsize=4096)
def roles_named(heading: str) -> frozenset[str]:
    """The roles that a heading may declare, such as player_cards for "Punto hand"."""
    name = plain_name(heading)
    return frozenset(role for role, names in _patterns() if names.fullmatch(name))


def is_bare(heading: str) -> bool:
    """Whether a heading names a side and no more, and so could be about anything of its."""
    return bool(re.fullmatch(f"(?:{'|'.join(map(_words_for, WINNERS))})s?", plain_name(heading)))


@dataclass(frozen=True)
class Name:
    meanings: frozenset[str]
    number: int | None  # as in "card 2" or "third card"
    strange: int  # how many words are not understood

    def has(self, *meanings: str) -> bool:
        return not self.meanings.isdisjoint(meanings)

    def only(self, *meanings: str) -> bool:
        return not self.strange and self.meanings <= {"final", *meanings}

    @property
    def is_money(self) -> bool:
        return self.has("stake", "payout", "amount", "commission", "balance")

    @property
    def side(self) -> str | None:
        sides = self.meanings & {"banker", "player", "tie"}
        return next(iter(sides)) if len(sides) == 1 else None


@lru_cache(maxsize=4096)
def read_name(name: str) -> Name:
    """Understand names such as "Player card 1", "pcard1", "puntoHand", "BT" and "闲点"."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200]).lower()
    for sign, word in {"#": " no ", "%": " percent ", "p/l": "pnl", "p&l": "pnl"}.items():
        text = text.replace(sign, word)
    text = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    if re.fullmatch(r"column \d+", text):  # our own name for a column that has none
        return Name(frozenset(), None, 0)
    meanings: set[str] = set()
    number, strange = None, 0
    for word in re.findall(r"1st|2nd|3rd|[0-9]+|[^\W\d_]+", text):
        parts = [word] if word in _WORDS else _WORD.findall(word)
        if word.isdigit():
            number = int(word)
        elif word == "t":
            meanings.add("total" if meanings else "tie")
        elif word == "loss":
            meanings |= {"payout", "lose"}
        elif word in ("pt", "bt"):
            meanings |= {_WORDS[word[0]], "total"}
        elif "".join(parts) == word and sum(len(p) == 1 and p.isascii() for p in parts) <= 2:
            meanings |= {_WORDS[part] for part in parts}
            meanings |= {part.removesuffix("s") for part in parts} & _MARKS
        else:
            strange += 1
    if "setting" in meanings:
        meanings.add("other")
    if "draw" in meanings:  # a third card beside a side, and else a tie
        meanings ^= {"draw", "third"} if meanings & {"banker", "player"} else {"draw", "tie"}
    for place, ordinal in enumerate(("first", "second", "third"), 1):
        number = place if ordinal in meanings and "start" not in meanings else number
    return Name(frozenset(meanings - {"filler", "first", "second", "third"}), number, strange)


def is_shoe(name: Name) -> bool:
    is_only_that = name.meanings <= {"shoe", "id"} and (name.has("id") or not name.strange)
    return name.has("shoe") and is_only_that
