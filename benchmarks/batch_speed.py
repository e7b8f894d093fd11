"""`outcome_ways` beside the direct method in C and in plain Python, on all-different shoes."""

import os
import subprocess
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
from timing import Row, seconds

from baccarat_odds import outcome_ways

BANKER_DRAWS = [range(10)] * 3 + [{*range(8), 9}, range(2, 8), range(4, 8), range(6, 8), ()]


def plain_python(counts):
    """The direct method, as loops."""
    n, size, wins = list(counts), sum(counts), {1: 0, -1: 0, 0: 0}

    def settle(player, banker, ways):
        wins[(banker > player) - (banker < player)] += ways

    def starts():
        for a in range(10):
            for b in range(a, 10):
                if (ways := n[a] * (n[b] - (a == b)) * (1 + (a != b))) > 0:
                    n[a] -= 1
                    n[b] -= 1
                    yield (a + b) % 10, ways
                    n[a] += 1
                    n[b] += 1

    for p, player_ways in starts():
        for b, banker_ways in starts():
            ways = player_ways * banker_ways
            if p > 7 or b > 7 or (p > 5 and b > 5):
                settle(p, b, ways * (size - 4) * (size - 5))
                continue
            for x in range(10):
                if p > 5:
                    settle(p, (b + x) % 10, ways * n[x] * (size - 5))
                elif x in BANKER_DRAWS[b]:
                    for y in range(10):
                        settle((p + x) % 10, (b + y) % 10, ways * n[x] * (n[y] - (x == y)))
                else:
                    settle((p + x) % 10, b, ways * n[x] * (size - 5))
    return list(wins.values())


def measure():
    random = np.random.default_rng(0)
    shoes = random.binomial([128] + [32] * 9, random.uniform(0.1, 1, (520_000, 1)))
    shoes = random.permutation(np.unique(shoes, axis=0))[:500_000]
    lists, ways = shoes[:5_000].tolist(), outcome_ways(shoes)

    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "direct")
        source = Path(__file__).with_name("direct.c")
        subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)

        def in_c(rows):
            text = "\n".join(" ".join(map(str, row)) for row in rows)
            return subprocess.check_output(program, input=text, text=True).split()

        # The C program prints its first shoe's answer, so each of these gets a run.
        for counts, ours in zip(lists[:200], ways.tolist()):
            assert list(map(int, in_c([counts])[:2])) == ours[:2]
            assert plain_python(counts) == outcome_ways(counts).tolist() == ours

        cores, rounds = os.sched_getaffinity(0), []
        os.sched_setaffinity(0, {min(cores)})
        for _ in range(5):
            rounds.append(
                (
                    float(in_c(lists)[2]),
                    50 / seconds(lambda: list(map(plain_python, lists[:50]))),
                    len(lists) / seconds(lambda: list(map(outcome_ways, lists))),
                    len(shoes) / seconds(lambda: outcome_ways(shoes)),
                )
            )
        os.sched_setaffinity(0, cores)
    c, python, single, batch = map(median, zip(*rounds))
    every_core = median(len(shoes) / seconds(lambda: outcome_ways(shoes)) for _ in range(5))

    def rate(what, per_second, times=None):
        measured = f"{float(f'{per_second:.3g}'):,.0f} shoes/s, {per_second / c:.3g} x C"
        return Row(what, measured, f"{times} x C" if times else "", per_second >= c * (times or 0))

    yield rate("Direct method in C, one core", c)
    yield rate("Direct method in plain Python", python)
    yield rate("`outcome_ways`, a shoe at a time", single, 3)
    yield rate("`outcome_ways`, batch, one core", batch, 40)
    yield rate(f"`outcome_ways`, batch, {len(cores)} cores", every_core)
    for decks, rows in ((20, 50_000), (100, 2_000)):
        large = shoes[:rows] // 8 + np.array([16] + [4] * 9) * decks
        yield rate(
            f"The same, {decks} decks", rows / seconds(lambda large=large: outcome_ways(large))
        )
