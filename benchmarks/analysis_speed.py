"""Start-up, side bets, questions and the two games with choices."""

import sys

from timing import COMMAND, Row, in_turns, seconds, within

from baccarat_odds import Bet, Shoe, catalogue, chance, odds
from baccarat_odds.engine.exact import classes, every_coup, tally

# The most time, as a multiple of that to import pandas, and the most megabytes.
BESIDE_PANDAS = {
    "odds": (0.4, 100),
    "bets": (1.5, 1_000),
    "odds --all": (1.5, 1_000),
    "odds --after BT": (1.5, 500),
    "games": (2.5, 500),
    "report --format html": (3, 500),
}


def cold(bet):
    """With nothing left over from an earlier bet."""
    for cache in (tally._plain, tally._suited, classes._classes, every_coup.every_coup):
        cache.cache_clear()
    return seconds(lambda: odds(bets=bet))


def cold_commands():
    commands = [[*COMMAND, *line.split()] for line in BESIDE_PANDAS]
    pandas, *costs = in_turns([[sys.executable, "-c", "import pandas"], *commands], 11)
    yield Row("`import pandas`", str(pandas))
    for (line, (most_times, most_megabytes)), cost in zip(BESIDE_PANDAS.items(), costs):
        times = cost.seconds / pandas.seconds
        yield Row(
            f"`{line}`",
            f"{cost}; {times:.2f} x",
            f"{most_times} x `import pandas` and {most_megabytes:,} MB",
            times <= most_times and cost.megabytes < most_megabytes,
        )


def measure():
    yield from cold_commands()

    odds()
    bet = Bet(
        "new", [("A", "player[0].points == banker[2].points and count(points=5) < margin", 9)]
    )
    warm = seconds(lambda: odds(Shoe(6), bet))
    yield Row("A new points-only bet, once warm", f"{warm:.3f} s", "under 0.1 s", warm < 0.1)
    starts = ["player.start", "banker.start"]
    questions = [
        lambda: chance("winner.total * loser.size > 12", given="margin > 1"),
        lambda: chance("tie", given="cards > 4", by=starts),
        lambda: chance(by=[*starts, "player.total", "banker.total"]),
        lambda: odds(given="player.size == 3", by=starts),
    ]
    longest = max(map(seconds, questions))
    what = "The slowest of four points-only questions, once warm"
    yield Row(what, f"{longest:.3f} s", "under 0.2 s", longest < 0.2)
    slowest, name = max((cold(bet), name) for name, bet in catalogue().items())
    yield Row(f"The slowest catalogue bet (`{name}`)", f"{slowest:.2f} s", "under 3 s", slowest < 3)

    yield within("`chemin-de-fer`", *in_turns([[*COMMAND, "chemin-de-fer"]], 3), 1)
    yield within("`banque`", *in_turns([[*COMMAND, "banque"]], 3), 5, 1_000)
