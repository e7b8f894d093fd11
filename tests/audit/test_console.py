"""Console output is learnt. A correct game is never blamed, and spoilt evidence never passes."""

import random
import re
from itertools import zip_longest

import consoles
import naive
import pytest
from conftest import CASES, LOGS
from faulty_dealers import log_of
from log_layouts import COUPS, B, number

from baccarat_odds import InputError, deal, validate
from baccarat_odds.audit.log_report import COUP_LINE

SPOILS = {
    "blank": lambda text, n: "" if n % 7 == 0 else text,
    "garbled": lambda text, n: "#?" if n % 7 == 0 else text,
    "mostly blank": lambda text, n: "" if n % 4 else text,
    "changed": lambda text, n: (
        text.translate(str.maketrans("234567", "345672")) if n % 7 == 0 else text
    ),
}


@pytest.mark.lengthy
@pytest.mark.parametrize(
    "seed", [*range(8), *(pytest.param(n, marks=pytest.mark.slow) for n in range(8, 60))]
)
def test_a_game_in_any_words_gets_the_right_verdict(seed):
    outcome, game, result = consoles.judge(seed)
    may_ask = game.fault in ("money", "totals")  # which nothing declares
    assert outcome == "right" or (may_ask and outcome == "asks"), f"{game}\n{result}"


@pytest.mark.lengthy
@pytest.mark.parametrize(
    "seed", [3, 28, *(pytest.param(n, marks=pytest.mark.slow) for n in range(100, 106))]
)
@pytest.mark.parametrize("kind", ["draws", "totals", "winner", "money"])
def test_spoilt_evidence_never_passes(seed, kind):
    ways = list(SPOILS)[: 3 if kind == "winner" else 4]
    for way in ways if seed >= 100 else [random.Random(f"{seed} {kind}").choice(ways)]:
        game = consoles.Game(seed, spoil=(kind, SPOILS[way]))
        result = game.judged() if game.has(kind) else None
        assert isinstance(result, InputError) or not result, f"{way}\n{game}\n{result}"


def test_a_layout_holds_the_sentences_and_is_followed(tmp_path):
    log, layout = LOGS / "console.txt", tmp_path / "layout.toml"
    learnt = validate(log, save_layout=layout)
    saved = layout.read_text("utf-8")
    assert '"{side} shows {cards} for {n}" = "_, cards, total"' in saved
    assert validate(log, layout=layout).checks == learnt.checks
    layout.write_text(saved.replace('"_, cards, total"', '"_, cards"'), "utf-8")
    with pytest.raises(InputError, match="needs 3 uses"):
        validate(log, layout=layout)


def refused(log):
    """The message, which must give no count and no ready-made columns, and must end in advice."""
    with pytest.raises(InputError) as refusal:
        validate(log)
    message = str(refusal.value)
    assert not re.search(r"\d coups|player_cards=", message) and message.endswith(COUP_LINE)
    return message


@pytest.mark.lengthy
def test_hands_that_nothing_proves_are_refused_until_the_user_declares_them(write):
    rng, ranks = random.Random(0), "A23456789JQK"

    def hand():
        return " ".join(rng.choice(ranks) + "h" for _ in range(rng.choice([2, 3])))

    winners = rng.choices(["Player", "Banker"], k=250)
    log = write("".join(f"Player has {hand()}\nBanker has {hand()}\n{w} wins\n" for w in winners))
    assert "hands could not be proved" in refused(log) and "Banker has" in refused(log)
    told = validate(
        log, columns="player_cards=player cards,banker_cards=banker cards,winner=winner"
    )
    assert told.verdict == "inconsistent" and not told.edges_as_dealt


def test_a_word_that_looks_like_a_card_gives_no_false_count(write):
    text = plain_game(spell=lambda card: card.rank).text().replace("Tie!", "Ah, a tie!\nAh well")
    result = consoles.judged(text)
    assert isinstance(result, InputError) or result.coups == consoles.COUPS


def test_cards_in_an_unknown_spelling_hold_up_the_pass(write):
    log = write((CASES / "clock-before-winner.txt").read_text().replace("\n", "\n♠~x ♥~y ♦~z\n"))
    assert [entry.name for entry in validate(log).unread] == ["cards"]
    assert validate(log, ignore="cards")


def test_braces_in_a_line_are_no_slot(write):
    text = (LOGS / "console.txt").read_text("utf-8") + "{side} shows {cards} for {n}\n"
    assert validate(write(text)).coups == 400


def plain_game(fault=None, **habits):
    """A game in English that shows each hand once, with its total."""
    game = consoles.Game(0, fault)
    game.says = {key: ways[0] for key, ways in consoles.TONGUES["English"].items()}
    usual = {"spell": str, "join": " ".join, "telling": "at the end", "totals": True, "bets": None}
    vars(game).update(usual | {"bystanders": [], "books": "balance"} | habits)
    return game


def pip(card, pips="♣♦♥♠"):
    return pips["cdhs".index(card.suit)]


def picture(card):
    return ["┌─────┐", f"│{card.rank:<5}│", f"│  {pip(card)}  │", f"│{card.rank:>5}│", "└─────┘"]


def side_by_side(pictures):
    return "\n" + "".join(" ".join(row) + "\n" for row in zip(*pictures))


def stacked(pictures):
    return "".join("\n" + "\n".join(rows) for rows in pictures) + "\n"


def in_finnish(card):
    return {"A": "ässä", "J": "sotilas", "Q": "rouva", "K": "kuningas"}.get(card.rank, card.rank)


WAYS = {
    "pictures side by side": {"spell": picture, "join": side_by_side},
    "pictures stacked": {"spell": picture, "join": stacked},
    "unknown faces": {"spell": in_finnish, "join": ", ".join},
    "unknown faces with suits": {"spell": lambda c: in_finnish(c) + pip(c), "join": ", ".join},
    "other signs for suits": {"spell": lambda c: pip(c, "♣◆❤♠") + c.rank},
    "asides in the prompts": {"bets": "Bet on (p/b/t) [or 0 to quit]: {b}\nStake (up to 500): {m}"},
}


@pytest.mark.lengthy
@pytest.mark.parametrize("way", WAYS)
def test_other_ways_to_tell_a_coup_are_read(way):
    right, wrong = (plain_game(fault, **WAYS[way]).judged() for fault in (None, "draws"))
    assert right and right.coups == consoles.COUPS and right.checks[0].status == "passed", right
    assert ("bets settled" in str(right)) == ("bets" in WAYS[way])
    assert wrong.verdict == "inconsistent" and wrong.findings[0].check == "draws", wrong


def test_a_layout_keeps_the_words_for_faces(write, tmp_path):
    log, layout = write(plain_game(**WAYS["unknown faces"]).text()), tmp_path / "layout.toml"
    assert validate(log, save_layout=layout).checks == validate(log, layout=layout).checks
    assert '"ässä" = "A"' in layout.read_text("utf-8")


def test_a_result_that_is_wrong_only_at_times_may_be_misread_and_is_not_blamed(write):
    result = validate(write(plain_game().text().replace("Banker wins!", "So it ends as a tie.", 8)))
    assert (result.verdict, result.illegal_coups) == ("inconclusive", 0)
    assert result.unread[0].name == "winner"


def test_a_menu_on_one_line_is_no_tally():
    result = plain_game(bets="1-Banker, 2-Player, 3-Tie: {k}\nStake: {m}").judged()
    assert result and "bets settled" in str(result), result


def test_a_faulty_game_is_not_blamed_for_being_stopped_before_a_draw(write):
    text = plain_game("draws").text()
    stopped = validate(write(text + "Player: Kh 2c (total 2)\nBanker: Qd 3s (total 3)\n"))
    assert stopped.findings == validate(write(text)).findings


def test_money_in_a_games_own_words_can_pass_but_never_accuse():
    right, wrong = (
        plain_game(f, bets="Your bet: {b}\nYour bet: {m}").judged() for f in (None, "money")
    )
    assert right and "bets settled" in str(right)
    assert (wrong.verdict, wrong.findings) == ("inconclusive", ())
    assert str(wrong).rstrip().endswith(COUP_LINE)


def test_a_result_may_name_the_loser(write):
    says = {"Banker wins!": "You lose.", "Player wins!": "You win.", "Player": "You"}
    text = plain_game("draws").text().partition("\n")[2]
    for usual, own in (says | {"Banker": "Opponent"}).items():
        text = text.replace(usual, own)
    result = validate(write(text))
    assert result.verdict == "inconsistent"
    assert {check.name: check.detail for check in result.checks}["winner"] == "220 coups"


def test_lists_that_are_no_hands_hold_up_nothing(write):
    rng, deck = random.Random(0), [rank + suit for rank in "A23456789JQK" for suit in "cdhs"]
    text = plain_game(spell=lambda card: card.rank).text()
    gaps = [f"Gaps: {rng.sample(range(40), rng.randint(2, 5))}" for _ in range(6)]
    for gap in gaps:
        text = text.replace("Tie!\n", f"Tie! \n{gap}\n", 1)
    assert validate(write(text)).coups == 220 and validate(write(text))
    assert validate(write(f"{deck}\n{plain_game().text()}")).coups == 220


def test_a_guess_at_the_money_blames_nobody_while_other_money_is_unread(write):
    lines, purse, rng = [], 500, random.Random(0)
    for coup in COUPS:
        purse += rng.randint(2, 9) * {"banker": 1, "player": -1, "tie": 0}[coup.w]
        odds = {"banker": 30, "player": -10, "tie": 0}[coup.w]
        lines.append(f"banker,10,{coup.w},{odds},{purse}\n")
    result = validate(write("bet,stake,winner,xq,zq\n" + "".join(lines)))
    assert result.verdict == "inconclusive" and not result.findings


def test_a_guess_that_gets_even_the_losses_wrong_blames_nobody(write):
    text = plain_game(bets=consoles.BETS[0], books="won and lost").text()
    result = validate(write(text.replace("You won", "Payout").replace("You lost", "Payout")))
    assert result.verdict == "inconclusive" and not result.findings


def test_a_balance_in_unknown_words_holds_up_the_pass(write):
    text = plain_game("money", bets="Panos: {m}").text().replace("Your balance is now $", "Rahat: ")
    result = validate(write(text))
    assert result.verdict == "inconclusive" and result.unread[0].name == "rahat"


def said_in(words):
    return "".join(words(coup) + "\n" for coup in COUPS)


def test_winners_are_not_blamed_where_a_word_for_a_side_was_missed(write):
    log = write(said_in(lambda coup: f"{coup.w.replace('banker', 'croupier')} wins, seat: 3"))
    refused(log)


def test_winners_are_not_blamed_beside_hands_that_were_not_understood(write):
    rng = random.Random(0)

    def told(coup):
        return f"Player: {rng.sample(range(1, 14), 2)}\n{rng.choice([coup.w, 'tie'])} wins, seat: 3"

    refused(write(said_in(told)))


def test_lopsided_winners_are_blamed_only_once_they_are_declared(write):
    rng = random.Random(0)
    log = write(said_in(lambda coup: f"So {rng.choice([coup.w, 'tie'])} wins\nOnce more?"))
    refused(log)
    assert validate(log, columns="winner=winner").verdict == "inconsistent"


def test_totals_are_read_from_sentences_that_commas_cut_into_columns(write):
    def told(coup):
        result = "tie" if coup.w == "tie" else f"{coup.w} wins"
        return f"banker {coup.bt} points,player {coup.pt} points,{result}"

    result = validate(write(said_in(told)))
    assert result and result.coups == len(COUPS) and "totals but no cards" in str(result), result


def test_learnt_totals_that_often_miss_the_winner_by_no_rule_are_refused(write):
    rng = random.Random(0)

    def told(coup):
        winner = coup.w if rng.random() < 0.8 else rng.choice(["player", "banker"])
        return f"Player scores {coup.pt}\nBanker scores {coup.bt}\n{winner} wins"

    refused(write(said_in(told)))


def test_hands_in_the_columns_of_a_box_are_read_below_a_menu(write):
    rng = random.Random(0)

    def told(coup):
        bet = rng.choice(["player", "banker"])
        rows = [f"| {p!s:8} | {b!s:8} |" for p, b in zip_longest(coup.p, coup.b, fillvalue="")]
        menu = ["Bet on:", "[P] Player wins", "[B] Banker wins", "[T] Tie game", f"Bet: {bet}"]
        totals = f"| Player score {coup.pt} | Banker score {coup.bt} |"
        won = {"player": 20, "banker": 19}[bet]
        paid = f"Player won {won}$" if bet == coup.w else "Player lost 20$" * (coup.w != "tie")
        return "\n".join([*menu, "Stake: 20", "| Player | Banker |", *rows, totals, paid])

    result = validate(write(said_in(told)))
    assert result and result.coups == len(COUPS) and "bets settled" in str(result), result


def test_the_limits_of_a_stake_are_no_hand(write):
    game = plain_game("draws", spell=lambda card: card.rank, bets="Panos (1-{m}.5): 1")
    assert (
        game.judged().findings == plain_game("draws", spell=game.spell, bets="x").judged().findings
    )


def test_a_count_of_the_cards_left_is_no_hand(write):
    game = plain_game(bystanders=[lambda n, rng: f"Cards: {416 - n % 70 * 5 - rng.randrange(3)}"])
    assert game.judged(), game.judged()


@pytest.mark.parametrize(
    "habits",
    [
        {"spell": lambda card: f"np.str_('{card}')", "join": ", ".join},
        {"spell": lambda card: f"\x1b[2J\x1b[?25l{card}\x1b[1;1H"},
    ],
)
def test_what_numpy_and_terminals_add_is_passed_over(habits):
    assert plain_game(**habits).judged().checks == plain_game().judged().checks


@pytest.mark.parametrize("tie_takes", [0, 20])
def test_a_balance_need_not_be_shown_after_a_push(write, tie_takes):
    balance = [5000]

    def told(coup):
        balance[0] += {"banker": 19, "player": -20, "tie": -tie_takes}[coup.w]
        result = "Tie!" if coup.w == "tie" else f"{coup.w} wins!\nYour balance is {balance[0]}"
        hands = coup.hands(between="\nBanker has ")
        return f"You bet $20 on Banker\nPlayer has {hands}\n{result}"

    result = validate(write(said_in(told)))
    assert bool(result) == (not tie_takes), result


@pytest.mark.parametrize("spelling", ["{}", "np.int64({})"], ids=["plain", "numpy"])
def test_both_totals_in_a_list_are_no_hand(write, spelling):
    def spelt(card):
        return spelling.format(number(card))

    def told(coup):
        hands = coup.hands(spelt, ", ", "]\nHand of croupier: [")
        left = f"Count per rank: {[coup.n % 7 + rank for rank in range(9)]}\n" * 3
        return f"Hand of player: [{hands}]\n{left}Final: [{coup.pt}, {coup.bt}]"

    result = validate(write(said_in(told)))
    assert result.coups == len(COUPS) and result.checks[0].status == "passed", result


@pytest.mark.parametrize("tie", ["タイ", "타이"])
def test_a_tie_is_known_by_its_loanword(write, tie):
    result = validate(write("winner\n" + said_in(lambda coup: coup.w.replace("tie", tie))))
    assert result and result.coups == len(COUPS)


def test_guessed_hands_with_no_draw_and_no_result_blame_nobody(write):
    log = write(
        said_in(lambda coup: "Player has {} {}\nBanker has {} {}".format(*coup.p[:2], *coup.b))
    )
    refused(log)
    told = validate(log, columns="player_cards=player cards,banker_cards=banker cards")
    assert told.verdict == "inconsistent"


def test_unnamed_hands_with_wrong_draws_and_no_witness_blame_nobody(write):
    def told(coup):
        banker = coup.b[:2] if (len(coup.p), naive.total(coup.b[:2])) == (2, 5) else coup.b
        return " ".join(map(str, coup.p)) + "," + " ".join(map(str, banker))

    refused(write(said_in(told)))
    assert validate(write("player,banker\n" + said_in(told))).verdict == "inconsistent"


def test_a_balance_in_unknown_words_is_seen_at_stakes_of_one(write):
    rng, purse = random.Random(0), [100]

    def told(coup):
        purse[0] += rng.choice([-1, 1])
        hands = coup.hands(between="\nBanker has ")
        return f"Player has {hands}\nRahat: {purse[0]}"

    assert validate(write(said_in(told))).unread[0].name == "rahat"


def test_winners_are_not_blamed_in_a_log_that_is_mostly_unread(write):
    def told(coup):
        rows = [f"| {p} | {b} |" for p, b in zip(coup.p, coup.b)]
        return "\n".join(["Seat: 3", "[P] Player wins", "[B] Banker wins", *rows])

    refused(write(said_in(told)))


def test_a_side_that_is_named_once_a_shoe_is_not_taken_for_a_coup_with_no_ties(write):
    sides = random.Random(0).choices(["banker", "player"], k=500)
    words = "Shoe {}: Longest streak = 4 consecutive {} outcomes\n\nNext\n"
    assert "no_ties" not in refused(write("".join(map(words.format, range(500), sides))))


def test_a_rare_sentence_that_only_begins_like_a_hand_gives_no_card(write):
    def told(coup):
        hands = (
            f"{side}: " + "\t".join(card.rank for card in hand[:2]) for side, hand in sides(coup)
        )
        draws = (f"{side} draws {card.rank}" for side, hand in sides(coup) for card in hand[2:])
        return "\n".join([*hands, *draws, "-" * 20])

    def sides(coup):
        return ("Player", coup.p), ("Banker", coup.b)

    early = said_in(told) + "\n" * 6000
    result = validate(write(early + "Tie:\t2\t\t[38, 51]\t\t[13]\n"))
    assert (result.coups, result.illegal_coups) == (len(COUPS), 0)


def test_a_stray_sentence_that_spoils_one_coup_blames_nobody(write):
    text = plain_game(totals=False).text()
    stray = re.sub(r"(Banker: (9\w K\w|K\w 9\w)\n)", r"\1Banker holds back 10h\n", text, count=1)
    result = consoles.judged(stray)
    assert stray != text and (isinstance(result, InputError) or not result.findings), result


def test_a_known_word_is_never_given_to_the_other_side():
    def told(coup):  # Player draws by Banker's table, so that the sides seem swapped
        dealer, player = coup.hands().split(",")
        hands = f"Player ({coup.bt}): {player}\nDealer ({coup.pt}): {dealer}"
        return f"Round {coup.n}\n{hands}\nPlayer and Banker stand"

    result = consoles.judged(said_in(told))
    assert isinstance(result, InputError) or (result.counts["player"] == B and not result)


def test_totals_that_are_told_twice_are_not_two_coups(write):
    def told(coup):
        again = f"Banker has: {coup.bt}\nPlayer has: {coup.pt}\n" * (1 + len(coup.p) % 2)
        return f"{again}{coup.w} wins."

    result = consoles.judged(said_in(told))
    assert isinstance(result, InputError) or (result.coups, result.findings) == (len(COUPS), ())


def test_a_closing_sum_is_not_taken_for_the_last_result(write):
    nets = {"banker": -5, "player": 5, "tie": 0}
    coups = list(deal(1600))
    told = (
        f"Banker:\t{c.banker_total}\nPlayer:\t{c.player_total}\nResult:\t{nets[c.winner]}\n\n"
        for c in coups
    )
    result = validate(write("".join(told) + "Result:\t-605   HE:\t-0.00605\n"))
    assert (result.verdict, result.coups) == ("consistent", 1600)
    assert "1,600 bets settled" in str(result)


def test_a_session_that_does_not_count_up_numbers_no_tables(write):
    told = (
        f"Player has {c.player_cards}\nBanker has {c.banker_cards}\nSession: {n * n % 41}\n"
        for n, c in enumerate(deal(300))
    )
    assert "table" not in validate(write("".join(told))).to_dict()["logs"][0]["columns"]


def test_an_amount_that_never_changes_is_named_as_not_used(write):
    told = (
        f"Player has {c.player_cards}\nBanker has {c.banker_cards}\n" + "Sam lost 20\n" * (n % 2)
        for n, c in enumerate(deal(300))
    )
    assert "sam lost" in validate(write("".join(told))).to_dict()["logs"][0]["unused_columns"]


@pytest.mark.parametrize("faults", [(), ("3 against 9",)])
def test_cards_that_are_numbered_up_to_51_are_not_dropped(write, faults):
    ranks = sorted({card.rank for card in naive.DECK}, key="A23456789 10JQK".index)
    suits = random.Random(0)

    def told(side, hand, total):
        codes = (ranks.index(card[:-1]) + 13 * suits.randrange(4) for card in hand.split())
        return f"{side}Point {total}  [{' '.join(map(str, codes))}]\n"

    log = log_of(*faults, coups=1_000)
    coups = (
        told("Player", c.player, c.player_total) + told("Banker", c.banker, c.banker_total)
        for c in log.itertuples()
    )
    result = validate(write("".join(coups)))
    assert result.illegal_coups == validate(log).illegal_coups
    assert result.verdict == ("inconsistent" if faults else "consistent")
    assert result.checks[0][::2] == ("draws", "1,000 coups")


def test_a_winner_that_goes_wrong_only_among_naturals_is_believed(write):
    told = (
        f"Player has {c.player} for {c.player_total}\nBanker has {c.banker} for {c.banker_total}\n"
        + ("Tie\n" if c.winner == "tie" else f"{c.winner.title()} wins!\n")
        for c in log_of("naturals tie", coups=1_000).itertuples()
    )
    assert [finding.cause for finding in validate(write("".join(told))).findings] == [
        "naturals-tie"
    ]


def test_a_list_of_amounts_beside_the_hands_is_no_third_hand(write):
    told, dice = "", random.Random(0)
    for coup in deal(300):
        hands = f"Player has {coup.player_cards}\nBanker has {coup.banker_cards}\n"
        told += re.sub(r"(?<=[\dAJQK])[cdhs]", "", hands)
        told += f"{[dice.randint(1, 40) for _ in range(3)]}\n"
    assert validate(write(told))


def test_a_winner_that_is_told_twice_is_one_coup(write):
    told = ""
    for game, coup in enumerate(deal(300), 1):
        told += f"Game: {game}\n" + ("tie\n" if coup.winner == "tie" else f"{coup.winner} won\n")
        if game % 5 == 0 and coup.winner != "tie":
            told += f"That means {coup.winner} won, as I thought\n"
    assert validate(write(told)).coups == 300


def test_a_tie_in_other_words_is_not_dropped(write):
    said = {"banker": "Banker wins", "player": "Player wins", "tie": "There was a TIE"}
    menu = "Enter your choice\n1.Banker\n2.Player\n3.Tie\n"
    assert validate(write("".join(f"{menu}{said[c.winner]}\n" for c in deal(60)))).coups == 60


def test_an_amount_after_the_word_natural_is_no_mark(write):
    told, amounts = "", ["Tie game (natural) +80\n", "Tie game (natural) +40\n"]
    for coup in deal(600):
        told += f"Player has {coup.player_cards}\nBanker has {coup.banker_cards}\n"
        is_short = len(f"{coup.player_cards} {coup.banker_cards}".split()) == 4
        if is_short and max(coup.player_total, coup.banker_total) > 7:
            told += amounts.pop() if amounts and coup.winner == "tie" else "Natural!\n"
    assert not amounts and "could not be read" not in str(validate(write(told)))
