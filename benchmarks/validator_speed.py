"""The validator's speed and memory, and the time to prove a dealer."""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from timing import COMMAND, Row, in_turns, process, seconds, within

from baccarat_odds import deal, validate

DEALER = Path(__file__).parents[1] / "examples" / "dealer.mjs"


def measure():
    counts = {"banker": 4586, "player": 4462, "tie": 952}
    took = 1000 * median(seconds(lambda: validate(counts)) for _ in range(21))
    yield Row("`validate` of bare counts, repeated", f"{took:.1f} ms", "under 20 ms", took < 20)
    proof = process(*COMMAND, "check-dealer", "--", "node", DEALER)
    yield within("`check-dealer -- node examples/dealer.mjs`", proof, 20)

    with tempfile.TemporaryDirectory() as folder:
        logs = {"CSV": Path(folder, "log.csv"), "JSON Lines": Path(folder, "log.jsonl")}
        process(*COMMAND, "deal", "--coups", 500, "--out", logs["CSV"])
        importing = [sys.executable, "-c", "import pandas"]
        short, pandas = in_turns([[*COMMAND, "validate", logs["CSV"]], importing], 9)
        yield against("A log of 500 coups", short, pandas, "`import pandas`", None)

        console = Path(folder, "console.txt")
        write_console(10**6, console)
        told = process(*COMMAND, "validate", console)
        met = told.seconds < 60 and told.megabytes < 500
        yield Row("A million coups of console text", str(told), "under 60 s and 500 MB", met)

        write_tallies(13_000, console)
        tallied = process(*COMMAND, "validate", console)
        yield within("A summary of 13,000 running tallies, with their shares", tallied, 15)

        for shape in SHAPES:
            write(200_000, shape, path := Path(folder, "log"))
            usual, pandas = in_turns([[*COMMAND, "validate", path], importing], 5)
            what, target = f"200,000 coups as {shape}", OUT_OF_REACH.get(shape, 5)
            yield against(what, usual, pandas, "`import pandas`", target)
            if "document" not in shape:  # ten times as much is past the limit for one
                write(2_000_000, shape, path)
                yield growth("The same, ten times over", process(*COMMAND, "validate", path), usual)

        write_both(10**6, *logs.values())
        reading = [sys.executable, "-c", f"import pandas; pandas.read_csv({str(logs['CSV'])!r})"]
        commands = [[*COMMAND, "validate", log] for log in logs.values()]
        csv, lines, pandas = in_turns([*commands, reading], 5)
        yield against("A million coups of CSV", csv, pandas, "import and `read_csv`", None)
        yield against("A million coups of JSON Lines, with hands as lists", lines, csv, "the CSV")

        write_both(10**7, *logs.values())
        for kind, command, small in zip(logs, commands, (csv, lines)):
            yield growth(f"Ten million coups of {kind}", process(*command), small)


def with_lists(row):
    hands = {"player_cards": row.player_cards.split(), "banker_cards": row.banker_cards.split()}
    return json.dumps(row._asdict() | hands)


def with_objects(row):
    def hand(cards, total):
        return {"cards": [{"rank": c[:-1], "suit": c[-1]} for c in cards.split()], "total": total}

    player = hand(row.player_cards, row.player_total)
    banker = hand(row.banker_cards, row.banker_total)
    return json.dumps({"shoe": row.shoe, "player": player, "banker": banker, "winner": row.winner})


def coup_line(row):
    player, banker = row.player_cards.split(), row.banker_cards.split()
    return f"@coup shoe={row.shoe} player={player} banker={banker} winner={row.winner}"


def pairs(row):
    return " ".join(f"{key}={value}" for key, value in row._asdict().items())


SHAPES = {
    "coup lines": coup_line,
    "`key=value` lines": pairs,
    "JSON Lines, with hands as lists": with_lists,
    "JSON Lines, with cards as objects": with_objects,
    "a JSON document, with hands as lists": with_lists,
    "a JSON document, with cards as objects": with_objects,
}
# Parsing its 49 MB takes nearly three times `import pandas`, before any coup is checked.
OUT_OF_REACH = {"a JSON document, with cards as objects": None}


def write(coups, shape, path):
    records = map(SHAPES[shape], deal(coups))
    with path.open("w") as file:
        if "document" in shape:
            file.write(f'{{"seed": 0, "coups": [{",".join(records)}]}}')
        else:
            file.writelines(f"{record}\n" for record in records)


def write_both(coups, csv, lines):
    process(*COMMAND, "deal", "--coups", coups, "--out", csv)
    write(coups, "JSON Lines, with hands as lists", lines)


def write_console(coups, path):
    with path.open("w") as file:
        file.writelines(
            f"Round {number}\n"
            f"Player shows {row.player_cards} for {row.player_total}\n"
            f"Banker shows {row.banker_cards} for {row.banker_total}\n"
            f"Result: {row.winner}\n\n"
            for number, row in enumerate(deal(coups), 1)
        )


def write_tallies(coups, path):
    wins = dict.fromkeys(["banker", "player", "tie"], 0)
    with path.open("w") as file:
        for number, row in enumerate(deal(coups), 1):
            wins[row.winner] += 1
            tallies = (f"{side} {count} ({count / number:.1%})" for side, count in wins.items())
            print("So far", ", ".join(tallies), file=file)


def against(what, cost, rival, name, target=2):
    times = cost.seconds / rival.seconds
    if target is None:
        return Row(what, f"{cost}; {times:.1f} x {name}", "under 500 MB", cost.megabytes < 500)
    met = times <= target and cost.megabytes < 500
    return Row(what, f"{cost}; {times:.1f} x", f"{target} x {name}, under 500 MB", met)


def growth(what, large, small):
    times = large.seconds / small.seconds
    met = times < 13 and large.megabytes < 500
    return Row(what, f"{large}; {times:.1f} x", "linear, under 500 MB", met)
