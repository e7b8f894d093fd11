"""Proof of a dealer, in Python or as a program."""

import csv
import io
import shutil
import subprocess
import sys
import time
from functools import cache, partial

import naive
import numpy as np
import pytest
from conftest import ROOT

from baccarat_odds import InputError, Rules, Shoe, check_dealer, odds, vectors
from baccarat_odds.audit.dealers import answers
from baccarat_odds.audit.dealers.dealer_check import judged
from baccarat_odds.audit.dealers.judge import named_cases
from baccarat_odds.coup.assumptions import Assumptions
from baccarat_odds.model.cards import CODED

DEALER_JS = ROOT / "examples" / "dealer.mjs"
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="node is not installed")


@cache
def vector_cases():
    return list(csv.DictReader(io.StringIO(vectors().render("csv"))))


def sequences():
    return [tuple(map(int, case["cards"].split())) for case in vector_cases()]


def judge(play, codes, given):
    """The judge of `check_dealer`, on fewer cases."""
    answered, errors = answers.from_function(play, given, len(given), Rules())
    return judged(codes, answered, errors, Assumptions(Shoe(), Rules()), str)


def on_vectors(play):
    return judge(play, np.array(sequences(), np.int8).T, sequences())


def on_names(play):
    codes = named_cases()[:, ::37]
    names = [naive.Card(str(card)[:-1], str(card)[-1]) for card in CODED]
    return judge(play, codes, [[names[code] for code in case] for case in codes.T.tolist()])


def test_the_vectors_are_right_and_compact():
    assert len(vector_cases()) < 1000
    for case, cards in zip(vector_cases(), sequences()):
        hands = naive.play(cards)
        assert [case["player_cards"], case["banker_cards"]] == [
            " ".join(map(str, h)) for h in hands
        ]
        assert case["winner"] == naive.winner(*hands)


@pytest.mark.lengthy
def test_single_cell_changes_are_named_by_the_vectors():
    for table, (hand, start, against) in [*naive.single_cell_changes()][::5]:  # each row and column
        result = on_vectors(partial(naive.play, table=table))
        assert [cell[:3] for cell in result.wrong_cells] == [(hand, start, against)]
        detail = {None: "", "stood": " when Player stood"}.get(against, f" against {against}")
        assert [f" on {start}{detail}:" in finding.message for finding in result.findings] == [True]


@pytest.mark.lengthy
def test_the_cases_cover_every_sequence_of_points_and_every_card_in_every_seat():
    lines = vectors(ranks=True).render().splitlines()
    assert lines[123456] == "Ac 2c 3c 4c 5c 6c".replace("c", "{}").format(
        *(c[-1] for c in lines[123456].split())
    )
    points = np.array([card.points for card in CODED])[named_cases()]
    assert len(lines) == len(np.unique(10 ** np.arange(6) @ points)) == 10**6
    assert all(len(np.unique(seat)) == 52 for seat in named_cases())


@pytest.mark.slow
def test_check_dealer_catches_one_wrong_sequence_in_a_million():
    def play(cards):  # peeks at a card that the coup never takes
        return ([3, 3], [3, 3, 1]) if cards == (3, 3, 3, 3, 1, 7) else naive.play(cards)

    result = check_dealer(play)
    assert (result.sequences, result.wrong_cells) == (10**6, (("banker", 6, "stood", "stand"),))
    assert "first at play((3, 3, 3, 3, 1, 7))" in result.findings[0].message
    assert result.checked == ("draws",)
    with pytest.raises(AssertionError, match="Banker drew on 6 when Player stood"):
        result.assert_consistent()


@pytest.mark.slow
def test_a_dealer_may_return_only_the_winner_and_take_names():
    worth = {str(card): card.points for card in naive.DECK}

    def play(cards):
        hands = naive.play([worth[card] for card in cards])
        return "tie" if sum(map(naive.total, hands)) == 17 else naive.winner(*hands)

    result = check_dealer(play, cards="names")
    assert [f.message.split(":")[0] for f in result.findings] == ["9 against 8 is called a tie"]
    assert result.checked == ("winner", "ranks") and "Not proved: the draws" in str(result)


def test_a_wrong_cell_is_found_from_the_winners_alone():
    table = naive.STANDARD | {"banker_draws": naive.STANDARD["banker_draws"] | {6: [5, 6, 7]}}
    result = on_names(lambda cards: {"winner": naive.winner(*naive.play(cards, table))})
    assert [f.message.split(":")[0] for f in result.findings] == ["Banker drew on 6 against 5"]
    assert result.edges_as_dealt["tie"] == odds(rules=Rules(**table))["tie"].house_edge


@pytest.mark.lengthy
def test_the_rank_10_valued_as_ten_is_caught():
    def play(cards):  # Banker's table is read with 10, which is in no row but the first three
        player, banker = naive.play(cards)
        return player, banker[
            : 2 if player[2:] and player[2].rank == "10" and naive.total(banker[:2]) > 2 else 3
        ]

    (finding,) = on_names(play).findings
    assert finding.cause == "rank-as-third-card" and "on 3 against the rank 10" in finding.message


@pytest.mark.parametrize("answer", [lambda hands: hands, lambda hands: naive.winner(*hands)])
@pytest.mark.parametrize(
    ("places", "words"),
    [
        ((0, 2, 1, 3, 4, 5), "both of Player's cards first"),
        (range(5, -1, -1), "last card back"),
        ((2, 3, 4, 5, 0, 1), "cards 3, 5 and 1 for Player"),
    ],
)
def test_any_fair_order_of_dealing_is_proved_and_named(answer, places, words):
    result = on_names(lambda cards: answer(naive.play([cards[n] for n in places])))
    assert result.verdict == "consistent" and words in result.to_dict()["order"]
    assert words in " ".join(str(result).split())


@pytest.mark.lengthy
def test_a_fault_is_found_in_another_order_and_an_unfair_order_fails():
    table = naive.STANDARD | {"player_draws": range(5)}
    result = on_names(lambda c: naive.play([c[n] for n in (0, 2, 1, 3, 4, 5)], table))
    assert [cell[:2] for cell in result.wrong_cells] == [("player", 5)]
    assert not on_names(lambda c: naive.play([*sorted(c[:2], key=lambda k: k.points), *c[2:]]))
    assert not on_names(lambda c: naive.play([*c[:4], c[0], c[5]]))


def test_a_right_dealer_passes_and_others_are_described():
    on_vectors(naive.play).assert_consistent()
    for play, check in [(lambda c: ([c[0]] * 2, [c[1]] * 4), "order"), (lambda c: 1 / 0, "errors")]:
        assert on_vectors(play).findings[0].check == check
    with pytest.raises(InputError, match="Return Player's and Banker's cards"):
        check_dealer(lambda cards: None)
    with pytest.raises(InputError, match="A winner is banker, player or tie"):
        on_vectors(lambda cards: "maybe")


@pytest.mark.lengthy
@needs_node
def test_the_javascript_example_is_proved(cli):
    run = cli("check-dealer", "--format", "json", "--", "node", DEALER_JS)
    assert (run.code, run.json["checked"]) == (0, ["draws", "totals", "winner", "ranks"])


@pytest.mark.lengthy
@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
def test_the_c_example_is_graded_from_its_answers(cli, tmp_path):
    source = (ROOT / "examples" / "dealer.c").read_text()
    assert cli("vectors", "--ranks", "--out", tmp_path / "cases.txt").code == 0
    for text, code in [(source, 0), (source.replace("third != 8", "third != 9"), 1)]:
        build = ["cc", "-xc", "-", "-o", tmp_path / "dealer"]
        subprocess.run(build, input=text, text=True, check=True)
        with (tmp_path / "cases.txt").open() as cases, (tmp_path / "answers.csv").open("w") as out:
            subprocess.run(tmp_path / "dealer", stdin=cases, stdout=out, check=True)
        run = cli("check-dealer", "--answers", tmp_path / "answers.csv")
        assert run.code == code and ("Banker drew on 3 against 8" in run.out) == bool(code)


@pytest.mark.lengthy
@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("import sys; sys.exit('it broke')", "died with exit code 1.*\n +it broke"),
        ("import time; time.sleep(99)", "stalled"),
        ("while True: print('winner' * 9, end='\\n' * 999)", "floods"),
        ("import sys\nwhile True: sys.stderr.write('x' * 10**6)", "floods"),
        ("print('winner'); print('tie')", "too few answers: 1 for 1,000,000"),
        ("pass", "too few answers: 0"),
        ("print('colour'); print('red')", "with any of player_cards"),
    ],
)
def test_a_program_that_misbehaves_is_refused(monkeypatch, script, words):
    monkeypatch.setattr(answers, "MAX_OUTPUT", 10**7)
    with pytest.raises(InputError, match=words):
        check_dealer([sys.executable, "-c", script], timeout=1)


@pytest.mark.lengthy
def test_no_shell_is_used_and_no_child_is_left(cli, tmp_path):
    run = cli("check-dealer", "--", f"touch {tmp_path}/made")
    assert run.code == 2 and "Cannot start" in run.err and not (tmp_path / "made").exists()

    beat = tmp_path / "beat"
    child = f"import time\nwhile True: open({str(beat)!r}, 'a').write('.'); time.sleep(0.01)"
    parent = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {child!r}])"
    assert cli("check-dealer", "--timeout", 1, "--", sys.executable, "-c", parent).code == 2
    size = beat.stat().st_size
    time.sleep(0.2)
    assert beat.stat().st_size == size
