"""The validator's speed, memory and false alarms."""

import json
import sys
import tempfile
from pathlib import Path
from statistics import median

import pandas as pd
from timing import COMMAND, Row, in_turns, process, seconds

from baccarat_odds import deal, validate

LOGS, COUPS = 2_000, 1_000


def measure():
    verdicts = [validate(pd.DataFrame(deal(COUPS, seed=seed))).verdict for seed in range(LOGS)]
    alarms = LOGS - verdicts.count("consistent")
    yield Row(
        f"Alarms in {LOGS:,} correct logs of {COUPS:,} coups", str(alarms), "at most 5", alarms <= 5
    )

    counts = {"banker": 4586, "player": 4462, "tie": 952}
    took = 1000 * median(seconds(lambda: validate(counts)) for _ in range(21))
    yield Row("`validate` of bare counts, repeated", f"{took:.1f} ms", "under 20 ms", took < 20)

    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        for kind in ("CSV", "JSON Lines"):
            costs = {}
            for coups in (10**6, 10**7):
                if kind == "CSV":
                    process(*COMMAND, "deal", "--coups", coups, "--out", log)
                else:
                    with log.open("w") as file:
                        file.writelines(json.dumps(row._asdict()) + "\n" for row in deal(coups))
                costs[coups] = process(*COMMAND, "validate", log)
                if (kind, coups) == ("CSV", 10**6):
                    reading = [
                        sys.executable,
                        "-c",
                        f"import pandas; pandas.read_csv({str(log)!r})",
                    ]
                    ours, pandas = in_turns([[*COMMAND, "validate", log], reading], 5)
                    times = ours.seconds / pandas.seconds
                    measured = f"{ours.seconds:.2f} s, {times:.1f} x pandas"
                    yield Row(
                        "A million coups of CSV", measured, "4 x import and `read_csv`", times <= 4
                    )
            small, large = costs.values()
            growth = large.seconds / small.seconds
            measured = f"{large}; {growth:.1f} x a million"
            yield Row(
                f"Ten million coups of {kind}",
                measured,
                "linear, under 500 MB",
                growth < 13 and large.megabytes < 500,
            )
