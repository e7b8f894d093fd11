"""How soon the calculator is written, its size, and how soon it answers in Chromium."""

import random
import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright
from timing import COMMAND, Row, in_turns

from baccarat_odds.model.cards import DECK

DEALT = 300  # cards that are out before the taps, so that the list of coups is long
TAPS = 30

# Milliseconds until the main bets, and then all bets, are in the page and laid out.
TAP = """async (key) => {
    const laidOut = () => document.body.offsetHeight && performance.now() - start;
    const start = performance.now();
    key.click();
    const main = laidOut();
    const table = document.getElementById("side-bets");
    await new Promise((done) => new MutationObserver(done).observe(table, {attributes: true}));
    return [main, laidOut()];
}"""


def measure():
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder, "calculator.html")
        commands = [
            [*COMMAND, "calculator", "--out", path],
            [sys.executable, "-c", "import pandas"],
        ]
        ours, pandas = in_turns(commands, 5)
        ratio, size = ours.seconds / pandas.seconds, path.stat().st_size / 1e6
        yield Row("Writing it", f"{ours}; {ratio:.1f} x", "2 x `import pandas`", ratio <= 2)
        yield Row("The file", f"{size:.2f} MB", "under 2 MB", size < 2)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for game in ("punto-banco", "lightning"):
            yield from _in_use(browser.new_page(), path, game)


def _in_use(page, path, game):
    cards = random.Random(0).sample(DECK * 8, DEALT + TAPS // 2)
    page.goto(f"{path.as_uri()}#game={game}&deal={','.join(map(str, cards[:DEALT]))}")
    page.wait_for_selector('#side-bets[aria-busy="false"]')
    first = page.evaluate("performance.now()")
    taps = [
        page.locator(keys).nth(number).evaluate(TAP)
        for card in cards[DEALT:]
        for keys, number in [(".card", card.rank - 1), (".suit", card.suit)]
    ]
    main, every = map(max, zip(*taps))
    for what, took, limit in [
        (f"{game}: from opening it to all answers", first, 1000),
        (f"The slowest of {TAPS} taps: main bets", main, 50),
        ("The same: all bets", every, 300),
    ]:
        yield Row(what, f"{took:.0f} ms", f"under {limit:,} ms", took < limit)
