"""Whole commands beside `import pandas`, and at ten times their usual size."""

import tempfile
from contextlib import chdir

from timing import COMMAND, MOST_MEGABYTES, Row, beside_pandas, process

LIGHTNING = "--game lightning"
FIVE_BETS = f"banker=10 player=10 tie=1 player-pair=1 banker-pair=1 {LIGHTNING}"

# The most time for each, if it has a target, as a multiple of that to import pandas.
TARGETS = {
    "odds": None,
    "bets": 1.5,
    "odds --all": 1.5,
    "odds --after BT": 1.5,
    "odds --by card[5].points": 2,
    "games": 2.5,
    "report --format html": 3,
    "chemin-de-fer": 2,
    "banque": 3,
    f"odds {LIGHTNING} --remove '5h 5h Kd 9c Qh'": 3,
    f"odds {LIGHTNING} --by player.start --by banker.start": 4,
    f"price tie {LIGHTNING} --for step --edge 5.49%": 4,
    f"formula tie {LIGHTNING}": 4,
    f"together {FIVE_BETS}": 4,
    "count perfect-pair": 4,
    "count all-red": 4,
    f"session tie {LIGHTNING} --coups 2000": 4,
    "session lucky-nines --coups 2000": 4,
    "session banker --rebate 50% --best-quit": 4,
    "session banker --coups 2000 --rolling 1.15%": 4,
    "session banker=10 --system dalembert --coups 2000": 4,
    "session banker=10 --system martingale --coups 100": 4,
    "session --coups 100 --simulate 100000": 5,
    "tables": 10,
}
# The slowest known everyday questions, which have no target.
SLOWEST = [
    f"session {FIVE_BETS} --coups 100",
    "session banker=10 --system dalembert --bankroll 20000 --coups 2000",
    "session banker=10 player-pair=1 --rolling 1.2% --coups 2000",
    "report all-red perfect-pair --countability --format html",
]
# Each one's usual size, and how many times the work ten times that size is.
GROWING = {
    "count dragon-7 --shoes {}": (10_000, 10),
    "shoe --shoes {}": (20_000, 10),
    "deal --coups {}": (100_000, 10),
    "chance tie --coups {}": (10_000, 10),
    "streaks --coups {}": (1_000, 10),
    "session --coups {}": (100_000, 10),
    "session --coups 100 --simulate {}": (10_000, 10),
    "session --bankroll 100 --coups {}": (2_000, 32),  # the results spread as the root of time
}


def measure():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield from beside_pandas(TARGETS, SLOWEST)


def measure_growth():
    for line, (size, work) in GROWING.items():
        usual, large = (process(*COMMAND, *line.format(n).split()) for n in (size, 10 * size))
        growth = large.seconds / usual.seconds
        met = growth <= work and large.megabytes < MOST_MEGABYTES
        measured = f"{large}, from {usual}; {growth:.1f} x"
        yield Row(f"`{line.format(10 * size)}`", measured, f"{work} x", met)
