"""One print statement makes any program's output checkable."""

import io
import itertools
import re
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT
from log_layouts import COUNTS, COUPS, SUIT_NAMES, lines

from baccarat_odds import InputError, deal, validate
from baccarat_odds.audit.log_report import COUP_LINE

PAGE = (ROOT / "docs" / "logs.md").read_text("utf-8")
RANK_NAMES = dict(
    zip("A23456789", ["Ace", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"])
) | {"10": "Ten", "J": "Jack", "Q": "Queen", "K": "King"}
SPANISH = dict(
    zip("AJQKcdhs", ["As", "Jota", "Reina", "Rey", "Tréboles", "Diamantes", "Corazones", "Picas"])
)


def replayed(text, **options):
    result = validate(io.StringIO(text), **options)
    assert (result.verdict, result.counts) == ("consistent", COUNTS), str(result)
    assert result.checks[0].status == "passed"
    return result


def coup_lines(hand=lambda cards: " ".join(map(str, cards)), more=lambda coup: ""):
    return lines("", lambda c: f"@coup player={hand(c.p)} banker={hand(c.b)} winner={c.w}{more(c)}")


def listing(card, between=", ", ends="[]"):
    return lambda cards: ends[:1] + between.join(map(card, cards)) + ends[1:]


def pip(card):
    return "♣♦♥♠"["cdhs".index(card.suit)]


HANDS = {
    "Python strings": listing(lambda k: repr(k.rank + pip(k))),
    "Python points": listing(lambda k: str(k.points)),
    "Python tuples": listing(lambda k: repr((k.rank, SUIT_NAMES[k.suit]))),
    "Python dataclasses": listing(lambda k: f"Card(rank='{k.rank}', suit='{pip(k)}', value=1)"),
    "Python dicts": listing(lambda k: str({"suit": SUIT_NAMES[k.suit], "rank": k.rank})),
    "JavaScript templates": listing(lambda k: k.rank + pip(k), ",", ""),
    "JavaScript objects": listing(lambda k: f"{{ rank: '{k.rank}', suit: '{pip(k)}' }}"),
    "other signs": listing(lambda k: f"【{'♣◆❤♠'['cdhs'.index(k.suit)]}{k.rank}】"),
    "Spanish words": listing(lambda k: " de ".join(SPANISH.get(word, word) for word in k)),
    "Chinese suits": listing(
        lambda k: ["梅花", "方块", "红桃", "黑桃"]["cdhs".index(k.suit)] + k.rank
    ),
    "JSON": listing(lambda k: f'{{"val":"{k.rank}","suite":"{SUIT_NAMES[k.suit]}"}}', ","),
    "Java words": listing(lambda k: f"{RANK_NAMES[k.rank]} of {SUIT_NAMES[k.suit]}".upper()),
    "Java records": listing(lambda k: f"Card[rank={k.rank}, suit={SUIT_NAMES[k.suit].upper()}]"),
    "Go structs": listing(lambda k: f"{{{k.rank} {SUIT_NAMES[k.suit]}}}", " "),
    "Go fields": listing(lambda k: f"{{Suit:{SUIT_NAMES[k.suit]} Rank:{k.rank}}}", " "),
    "Rust structs": listing(
        lambda k: f"Card {{ rank: {RANK_NAMES[k.rank]}, suit: {SUIT_NAMES[k.suit]} }}"
    ),
    "Ruby hashes": listing(lambda k: f'{{:rank=>"{k.rank}", :suit=>:{SUIT_NAMES[k.suit]}}}'),
    "Ruby structs": listing(lambda k: f'#<struct Card rank="{k.rank}", suit="{pip(k)}">'),
    "C, with -1 for none": lambda cards: " ".join([*(str(k.points) for k in cards), "-1"][:3]),
}


@pytest.mark.parametrize("way", HANDS)
def test_a_hand_may_be_a_list_as_any_language_prints_one(way):
    replayed(coup_lines(HANDS[way]))


def test_all_other_text_is_passed_over_and_counted():
    chatter = "Banker wins: 12  Player wins: 9\nPlayer has K♠ 4♦\n\nPlay again? @coup"
    result = replayed(coup_lines().replace("@coup", chatter))
    (skipped,) = result.to_dict()["logs"][0]["skipped"]
    assert (skipped["rows"], skipped["lost"]) == (3 * len(COUPS), False)


def test_a_coup_line_is_found_after_any_amount_of_other_text():
    replayed("player,banker,winner\n" + "Kh 4d,9s 9s,banker\n" * 70_000 + coup_lines())


def test_the_keys_are_the_roles_with_their_tags():
    def bets(coup, tie_pays=8):
        banker = {"banker": 19, "player": -20, "tie": 0}[coup.w]
        tie = 5 * (tie_pays if coup.w == "tie" else -1)
        return f" shoe={coup.shoe} stake:banker=20 net:banker={banker} stake:tie=5 net:tie={tie}"

    assert "600 bets settled" in str(replayed(coup_lines(more=bets)))
    (finding,) = validate(io.StringIO(coup_lines(more=lambda coup: bets(coup, 9)))).findings
    assert "A winning Tie bet paid 9:1" in finding.message


@pytest.mark.parametrize(
    ("more", "words"),
    [
        (" stak=5", "unknown key 'stak'. The usual keys are player, .* stake"),
        (" winner=b", "twice"),
    ],
)
def test_a_wrong_key_is_an_error(more, words):
    with pytest.raises(InputError, match=f"Line 7 .*{words}"):
        validate(io.StringIO(coup_lines(more=lambda coup: more if coup.n == 7 else "")))


@pytest.mark.parametrize("spoilt", ["@coup", "@coup Kh 4d", "@coup player=Kh banker=9s 9s"])
def test_a_coup_line_that_gives_no_coup_is_lost(spoilt):
    result = validate(io.StringIO(f"{spoilt}\n{coup_lines()}"))
    assert (result.verdict, result.counts) == ("inconclusive", COUNTS)


def test_numbered_cards_that_nothing_proves_blame_nobody():
    def from_zero(cards):  # and in the wrong order
        return [list(RANK_NAMES).index(card.rank) for card in reversed(cards)]

    result = validate(io.StringIO(coup_lines(from_zero)))
    assert (result.verdict, result.findings) == ("inconclusive", ())


def test_they_can_be_piped_and_their_layout_saved(tmp_path):
    command = [sys.executable, "-m", "baccarat_odds", "validate", "-", "--save-layout", "l.toml"]
    run = subprocess.run(command, input=coup_lines().encode(), cwd=tmp_path, capture_output=True)
    assert run.returncode == 0 and 'format = "coup-lines"' in (tmp_path / "l.toml").read_text()
    replayed(coup_lines(), layout=tmp_path / "l.toml")


def test_the_advice_is_the_manuals_line():
    assert COUP_LINE in PAGE and COUP_LINE in (ROOT / "README.md").read_text("utf-8")


def names(cards):
    return ", ".join(f'"{card}"' for card in cards)


def points(cards):
    return ", ".join([*(str(card.points) for card in cards), "-1"][:3])


# By language: the file, its commands, the program around `print_coup`, and each call of that.
PROGRAMS = {
    "python": (
        "main.py",
        [f"{sys.executable} main.py"],
        "def show(player, banker, winner):\n    LINE\nCALLS",
        lambda c: f'show([{names(c.p)}], [{names(c.b)}], "{c.w}")',
    ),
    "javascript": (
        "main.js",
        ["node main.js"],
        "function show(player, banker, winner) { LINE }\nCALLS",
        lambda c: f'show([{names(c.p)}], [{names(c.b)}], "{c.w}");',
    ),
    "java": (
        "Main.java",
        ["javac Main.java", "java Main"],
        "import java.util.List; class Main {\n"
        "static void show(List<String> player, List<String> banker, String winner) { LINE }\n"
        "public static void main(String[] words) { CALLS } }",
        lambda c: f'show(List.of({names(c.p)}), List.of({names(c.b)}), "{c.w}");',
    ),
    "c": (
        "main.c",
        ["cc main.c -o main", "./main"],
        "#include <stdio.h>\nvoid show(int *p, int *b, char *winner) { LINE }\n"
        "int main(void) { CALLS }",
        lambda c: f'show((int[]){{{points(c.p)}}}, (int[]){{{points(c.b)}}}, "{c.w}");',
    ),
    "go": (
        "main.go",
        ["go run main.go"],
        'package main\nimport "fmt"\nfunc show(player, banker []string, winner string) { LINE }\n'
        "func main() {\nCALLS\n}",
        lambda c: f'show([]string{{{names(c.p)}}}, []string{{{names(c.b)}}}, "{c.w}")',
    ),
    "rust": (
        "main.rs",
        ["rustc main.rs", "./main"],
        "fn show(player: &[&str], banker: &[&str], winner: &str) { LINE }\nfn main() { CALLS }",
        lambda c: f'show(&[{names(c.p)}], &[{names(c.b)}], "{c.w}");',
    ),
}


@pytest.mark.lengthy
@pytest.mark.parametrize("language", PROGRAMS)
def test_the_manuals_line_works_in_each_language(tmp_path, language):
    name, commands, program, call = PROGRAMS[language]
    if not shutil.which(tool := commands[0].split()[0]):
        pytest.skip(f"{tool} is not installed")
    (line,) = re.findall(rf"(?ms)^```{language}\n([^\n]*@coup.*?)\n```", PAGE)
    calls = "\n".join(map(call, COUPS))
    (tmp_path / name).write_text(program.replace("LINE", line).replace("CALLS", calls), "utf-8")
    for command in commands:
        run = subprocess.run(command.split(), cwd=tmp_path, capture_output=True, text=True)
        assert run.returncode == 0, run.stderr
    replayed(run.stdout)


@pytest.mark.parametrize("most", [4, 52], ids=["a suit's number", "a place in the deck"])
def test_cards_of_two_numbers_each_are_not_taken_for_two_cards(most):
    numbers = itertools.cycle(range(1, most + 1))
    result = validate(io.StringIO(coup_lines(listing(lambda k: str((next(numbers), k.points))))))
    assert (result.verdict, result.counts, result.illegal_coups) == ("inconclusive", COUNTS, 0)
    assert "each card as one word" in result.unread[0].message


def test_a_digit_in_a_drawn_suit_is_no_further_card():
    suits = {"c": "-3", "d": "<>", "h": "<3", "s": "->"}
    result = validate(io.StringIO(coup_lines(listing(lambda k: f"'{k.rank} of {suits[k.suit]}'"))))
    assert (result.verdict, result.illegal_coups) == ("inconclusive", 0)


def test_a_hand_of_many_cards_has_the_total_of_them_all():
    long_hand = "@coup player=[1, 1, 1, 1, 1, 1, 3] banker=[8, 10]\n"
    result = validate(io.StringIO("@coup player=[9, 10] banker=[8, 10]\n" + long_hand))
    assert (result.counts["player"], result.illegal_coups) == (2, 1)


def test_cards_of_several_words_can_be_labelled():
    def spelt(hand):
        return [f"{card[:-1]} of <3" for card in hand.split()]

    lines = "".join(
        f"@coup player={spelt(c.player_cards)} banker={spelt(c.banker_cards)} winner={c.winner}\n"
        for c in deal(300)
    )
    labels = {f"{rank} of <3": rank for rank in [*"A23456789JQK", "10"]}
    assert not validate(io.StringIO(lines))
    assert "cards replayed" in str(validate(io.StringIO(lines), labels=labels))


def test_coup_lines_that_cannot_be_read_are_left_to_no_other_reader():
    lines = "".join(
        f"@coup player=one {c.player_cards} banker=other {c.banker_cards} bet={c.winner} net=4\n"
        for c in deal(300)
    )
    with pytest.raises(InputError, match="Write each card as one word"):
        validate(io.StringIO(lines))


def test_a_coup_line_with_no_winner_is_a_whole_coup_though_a_card_was_due():
    lines = [
        f"@coup player={c.player_cards} banker={c.banker_cards} winner={c.winner}"
        for c in deal(300)
    ]
    lines[5:5] = ["@coup player=2h 2d banker=Ks 7c winner=null"]
    result = validate(io.StringIO("\n".join(lines) + "\n"))
    assert (result.coups, result.illegal_coups) == (301, 1)


def test_a_bet_in_a_key_may_be_renamed_and_may_be_rare():
    def log(first):
        lines = [f"@coup player={c.player_cards} banker={c.banker_cards}" for c in coups]
        for n in (first, -1):
            lines[n] += f" stake:egal=5 net:egal={40 if coups[n].winner == 'tie' else -5}"
        return io.StringIO("\n".join(lines) + "\n")

    coups = list(deal(30_000))
    assert "Give it a value in one of the first coups" in validate(log(29_000)).unread[0].message
    assert "2 bets settled" in str(validate(log(2_010), labels={"egal": "tie"}))
    assert "rename it with" in validate(log(0)).unread[0].message
    assert "2 bets settled" in str(validate(log(0), labels={"egal": "tie"}))


@pytest.mark.parametrize("form", ["List({})", "Vector({})", "array([{}])", "deque([{}])"])
def test_a_hand_may_be_printed_with_the_name_of_its_list(form):
    hands = (
        [form.format(hand.replace(" ", ", ")) for hand in (c.player_cards, c.banker_cards)]
        for c in deal(300)
    )
    result = validate(io.StringIO("".join(f"@coup player={p} banker={b}\n" for p, b in hands)))
    assert "cards replayed" in str(result) and result
