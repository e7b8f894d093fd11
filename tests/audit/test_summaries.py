"""A summary is proved by arithmetic. What nothing proves can pass, and is never blamed."""

import ast
import io
import re

import pytest

from baccarat_odds import InputError, deal, validate

RIGHT, WRONG = (45_760, 44_705, 9_535), (44_894, 43_800, 11_306)

PROVED = [
    "Runs took 3 s\nHands: {n}\nBanker {b}\nPlayer {p}\nTie {t}\nNaturals 34012",
    "Partidas: {n}\nBanca: {b:,} | Jugador: {p:,} | Empate: {t:,}",
    "Banker wins: {b}\nBanker rate: {B:.4f}\nPlayer wins: {p}\nPlayer rate: {P:.4f}\n"
    "Ties: {t}\nTie rate: {T:.4f}\nLongest run: 17",
    "{p} player wins, {b} banker wins and {t} ties in {n} games",
    "Of {n} hands\n        Tie  Player  Banker\nWins  {t}  {p}  {b}\nBets  20  30  40",
    "Of {n} hands, Player/Banker/Tie: {p}/{b}/{t}",
    "Of {n} hands, Player/Banker/Tie: {p}/{b}/{t} ({P:.2%}/{B:.2%}/{T:.2%})",
    "Of {n} hands\nPlayer Banker Tie\n{p} ({P:.2%}) {b} ({B:.2%}) {t} ({T:.2%})",
    "共 {n} 局\n庄赢 {b} 次\n闲赢 {p} 次\n和局 {t} 次",
    "After {n} rounds\nBanker {B:.3%} (theory 45.860%)\nPlayer {P:.3%} (theory 44.625%)\n"
    "Tie {T:.3%} (theory 9.516%)",
    "Banker wins: {b}\nPlayer wins: {p}\nTies: {t}\nElapsed: 12 s\nSeed: 7",
    "Hands: {n}\nBanker wins: {apart}\nDragon 7s: 2253\nPlayer wins: {p}\nTies: {t}",
    "Hands: {n}\nBanker wins: {b}\nDragon 7s: 2253\nPlayer wins: {p}\nTies: {t}",
]
UNPROVED = [
    "Banker wins: {b}\nPlayer wins: {p}\nTies: {t}\nSpecial: 950",
    "Banker wins: {apart}\nDragon 7s: 2253\nPlayer wins: {p}\nTies: {t}",
    "Total: {n}\nBanker wins: {b}\nPlayer wins: {p}",
    "Total: {n}\nBets on Banker: {b}\nBets on Player: {p}\nBets on Tie: {t}",
]


def summary(words, counts):
    b, p, t = counts
    n = sum(counts)
    return io.StringIO(words.format(b=b, p=p, t=t, n=n, B=b / n, P=p / n, T=t / n, apart=b - 2253))


def counts_of(result):
    return tuple(result.counts.values())


@pytest.mark.parametrize("words", PROVED)
def test_figures_that_add_up_are_judged(words):
    right, wrong = (validate(summary(words, counts), decks=8) for counts in (RIGHT, WRONG))
    assert (right.verdict, counts_of(right)) == ("consistent", RIGHT)
    assert (wrong.verdict, counts_of(wrong)) == ("inconsistent", WRONG)


@pytest.mark.parametrize("words", UNPROVED)
def test_figures_that_nothing_proves_can_pass_but_are_never_blamed(words):
    assert counts_of(validate(summary(words, RIGHT))) == RIGHT
    with pytest.raises(InputError, match="44894, 'player_wins': 43800, 'ties': 11306"):
        validate(summary(words, WRONG))


def test_two_different_sets_are_listed():
    text = summary(PROVED[0], RIGHT).getvalue() + "\n" + summary(PROVED[0], WRONG).getvalue()
    with pytest.raises(InputError, match=r"(?s)several sets.*'banker_wins': 45760.*: 44894"):
        validate(io.StringIO(text))


def test_running_tallies_are_one_summary_and_batches_are_added():
    def told(sets):
        words = "After {} games\nBanker won {}\nPlayer won {}\nTies {}\n"
        return io.StringIO("".join(words.format(sum(each), *each) for each in sets))

    batches = [(460, 445, 95), (440, 462, 98), (471, 440, 89), (455, 444, 101), (450, 460, 90)]
    running = [tuple(map(sum, zip(*batches[:n]))) for n in range(1, len(batches) + 1)]
    assert counts_of(validate(told(batches))) == counts_of(validate(told(running))) == running[-1]


def test_shares_are_not_given_the_size_of_one_run_among_many():
    words = "500 sessions of 80 hands\nBanker {B:.2%}\nPlayer {P:.2%}\nTie {T:.2%}"
    with pytest.raises(InputError, match="size of the sample"):
        validate(summary(words, RIGHT))


def test_house_edges_and_pays_are_no_summary():
    with pytest.raises(InputError, match="No winners, totals or cards"):
        validate(io.StringIO("Edges\nBanker 1.06%\nPlayer 1.24%\nTie 14.36%\n"), coups=1000)


def test_known_faults_fit_the_counts_and_none_is_called_likeliest():
    text = " ".join(str(validate(summary(PROVED[0], WRONG))).split())
    assert "Known faults that fit" in text and "other faults may fit too" in text
    assert "likel" not in text


def test_pays_are_no_counts():
    with pytest.raises(InputError, match="No winners, totals or cards"):
        validate(io.StringIO("Welcome\nPlayer 1:1 | Banker 0.95:1 | Tie 8 to 1\n"))


def test_many_running_tallies_are_proved_by_the_shares_that_close_them():
    lines = [f"Player Wins: {40 * n} Dealer Wins: {41 * n} Ties: {19 * n}\n" for n in range(1, 61)]
    result = validate(io.StringIO("".join(lines) + "Player 40.0% Dealer 41.0% Tie 19.0%\n"))
    assert (result.verdict, counts_of(result)) == ("inconsistent", (2460, 2400, 1140))


def test_shares_that_come_to_more_than_the_whole_are_no_summary():
    with pytest.raises(InputError, match="No winners, totals or cards"):
        validate(io.StringIO("Banker 50.7%\nPlayer 49.3%\nTie 9.5%\n"), coups=100_000)


def table(header, *rows):
    return io.StringIO("".join(",".join(map(str, row)) + "\n" for row in [[header], *rows]))


@pytest.mark.parametrize("listed_apart", [0, 2253])
def test_a_table_of_counts_adds_a_special_win_only_where_its_total_needs_it(listed_apart):
    for b, p, t in (RIGHT, WRONG):
        log = table("hands,banker,player,tie,dragon7", [b + p + t, b - listed_apart, p, t, 2253])
        assert counts_of(validate(log, decks=8)) == (b, p, t)


@pytest.mark.parametrize("listed_apart", [0, 2253])
def test_with_no_total_a_special_win_can_pass_but_is_never_blamed(listed_apart):
    def log(b, p, t):
        return {"banker": b - listed_apart, "player": p, "tie": t, "dragon 7": 2253}

    assert counts_of(validate(log(*RIGHT))) == RIGHT
    with pytest.raises(InputError, match="within the wins of its side"):
        validate(log(*WRONG))


def test_of_two_names_for_one_count_the_role_itself_is_taken_or_else_neither():
    b, p, t = RIGHT
    log = {"push_hands": 4_000, "player_wins": p, "banker_wins": b}
    assert counts_of(validate(log | {"ties": t})) == RIGHT
    with pytest.raises(InputError, match=r"'push_hands' .* 'tie_count' .* could each be"):
        validate(log | {"tie_count": t})
    assert counts_of(validate(log | {"tie_count": t}, columns="ties=tie_count")) == RIGHT
    rows = [{"side": side, "wins": n, "times": 50_000} for side, n in zip("BPT", RIGHT)]
    with pytest.raises(InputError, match="count=NAME"):
        validate(rows)


def test_rows_that_may_be_running_or_separate_are_asked_about():
    with pytest.raises(InputError, match="running totals or separate runs"):
        validate(table("banker,player,tie", [450, 440, 90], [460, 445, 95]))


def test_three_numbers_that_come_to_a_hundred_are_shares_of_a_size_that_is_given():
    result = validate(table("banker,player,tie", [46, 45, 9]), coups=1000)
    assert counts_of(result) == (460, 450, 90)


def test_a_table_of_counts_above_a_table_of_profits_is_no_list_of_coups():
    counts = ["Player (all) | 44705", "Banker (all) | 45760", "Tie | 9535", "Total | 100000"]
    profits = ["Bet | Profit", "Banker | -1082", "Player | -1205", "Tie | -14024"]
    log = io.StringIO("\n".join(["Outcome | Count", *counts, "", *profits, ""]))
    assert counts_of(validate(log)) == RIGHT


def test_shares_are_not_given_a_size_that_could_not_give_them():
    words = "Rounds until bust: 305\nBanker {B:.2%}\nPlayer {P:.2%}\nTie {T:.2%}"
    with pytest.raises(InputError, match="size of the sample"):
        validate(summary(words, WRONG))


def test_sentences_of_as_many_words_are_no_table_of_counts():
    words = "Player won {p} times\nTie won {t} times\nBanker won {b} times\n"
    words += "Longest Banker streak: 13\nLongest Player streak: 11\nLongest Tie streak: 5\n"
    assert counts_of(validate(summary(f"Hands: {{n}}\n{words}", RIGHT))) == RIGHT


@pytest.mark.parametrize("coups", [None, 166])
def test_one_size_is_not_taken_for_that_of_each_set_of_shares(coups):
    words = "banker wins: {}%\nplayer wins: {}%\ntie: {}%\n"
    text = words.format(39.8, 50.6, 9.6) + words.format(54.2, 41.0, 4.8)
    with pytest.raises(InputError, match=r"line 4: shares \(Banker 54.2%, Player 41.0%") as refusal:
        validate(io.StringIO(text), coups=coups)
    assert "coups: log=" not in str(refusal.value)


def test_counts_with_no_ties_mention_the_option_for_that():
    counts = {"banker": 1376, "player": 1369, "tie": 0}
    assert "not counted, pass no_ties=True" in str(validate(counts))
    assert "no_ties" not in str(validate(counts | {"tie": 1}))


def test_shares_that_leave_no_room_for_ties_are_not_counted_as_if_there_were_none():
    text = "Player wins: 49.32%\nBanker wins: 50.68%\n"
    with pytest.raises(InputError, match="leave none for ties") as refusal:
        validate(io.StringIO(text), coups=100_000)
    assert "ties=0" not in str(refusal.value)
    assert counts_of(validate(io.StringIO(text), coups=10_000, no_ties=True)) == (5_068, 4_932, 0)


def test_shares_of_all_the_coups_are_not_stretched_over_the_ties():
    text = io.StringIO("Player wins: 44.62%\nBanker wins: 45.86%\n")
    assert counts_of(validate(text, coups=10_000, no_ties=True)) == (4_586, 4_462, 0)


def test_bets_that_were_made_on_every_coup_are_not_offered_as_wins():
    text = (
        "Total hands: 2,962\nShoes: 36\nHands played:\nPlayer: 2,962\nBanker: 2,962\nTie: 2,962\n"
    )
    with pytest.raises(InputError) as refusal:
        validate(io.StringIO(text))
    assert "coups: log=" not in str(refusal.value)


def test_a_printed_dict_with_words_beneath_is_no_broken_json():
    text = "{{'Player': {p}, 'Banker': {b}, 'Tie': {t}}}\n\nThat took a while\nGoodbye\n"
    assert counts_of(validate(summary(text, RIGHT))) == RIGHT


def test_rounded_shares_say_what_they_excuse_and_what_they_could_miss():
    def missed(result):
        return {fault.name: fault.coups_needed for fault in result.unseen_faults}

    text = io.StringIO("Banker 45.9%\nPlayer 44.6%\nTie 9.5%\n")
    rough, counted = validate(text, coups=100_000), validate(summary(PROVED[0], RIGHT))
    assert "if each count may be off by 200" in str(rough.checks)
    assert "three-card-natural" in missed(rough).keys() - missed(counted).keys()


def test_two_counts_that_leave_no_room_for_ties_get_advice_that_blames_nobody():
    text = "Games: 100000\nBanker wins: 50680\nPlayer wins: 49320\n"
    with pytest.raises(InputError, match="could not be proved") as refusal:
        validate(io.StringIO(text))
    counts = re.search(r"log=(\{.*\}), with no_ties=True if", str(refusal.value))[1]
    advised = validate(log=ast.literal_eval(counts), no_ties=True)
    assert (advised.verdict, advised.coups) == ("consistent", 100_000)


@pytest.mark.parametrize("runs", [8, 12, 20, 40])
@pytest.mark.parametrize("tie", ["ties", "tie"])
def test_summaries_that_follow_each_other_are_added_and_their_labels_are_no_coups(runs, tie):
    winners = deal(60 * runs).frame.winner
    tallies = [run.value_counts() for _, run in winners.groupby(winners.index // 60)]
    words = "\n60 rounds played\n{} player wins\n{} banker wins\n{} " + tie + "\n"
    text = "".join(words.format(n["player"], n["banker"], n.get("tie", 0)) for n in tallies)
    result = validate(io.StringIO(text))
    assert (result.verdict, result.counts) == ("consistent", dict(winners.value_counts()))


def test_counts_whose_percentages_are_of_more_coups_do_not_pass():
    rows = "BANKER\t384\t{}%\nPLAYER\t376\t{}%\nTIE\t97\t{}%\nPAIR\t143\n"
    with pytest.raises(InputError, match="No winners"):
        validate(io.StringIO(rows.format("38.40", "37.60", "9.70")))
    for whole_or_edges in [("44", "43", "11"), ("1.06", "1.24", "14.36")]:
        assert validate(io.StringIO(rows.format(*whole_or_edges))).coups == 857


@pytest.mark.parametrize("mark", ["#", "//"])
def test_comments_may_outnumber_the_rows_of_a_table_of_counts(mark):
    words = f"{mark} Exported: 2024-04-17\n{mark} Seed: 7\n"
    words += "banker_wins,player_wins,ties\n{b},{p},{t}\n"
    assert counts_of(validate(summary(words, RIGHT))) == RIGHT


def test_an_example_hand_does_not_hide_the_counts_beside_it():
    example = {"playerCards": ["10s", "3h", "As"], "bankerCards": ["5c", "Ks"], "winner": "B"}
    counts = {"pWins": 445_101, "bWins": 459_359, "tWins": 95_540, "total": 10**6}
    assert validate(counts | {"exampleHand": example}).coups == 10**6


def test_the_words_of_a_sentence_are_not_offered_as_columns(write):
    with pytest.raises(InputError, match="only counts") as refusal:
        validate(write("Player wins 4591 times\nBanker wins 4437 times\nTie happens 972 times\n"))
    assert "what a column holds" not in str(refusal.value)
