"""A line of console output as words."""

import random

from baccarat_odds.audit.read.console.words import Vocabulary

SCRAPS = "Player 闲 Kh 10 ♠ of Ace as T -5 1,000 2.5 12:30:05 0xff ( ) : , - = $ suit wins"


def test_lines_with_one_outline_have_one_shape_and_keep_their_spellings():
    rng, vocabulary, shapes = random.Random(1), Vocabulary({"player": "player", "闲": "player"}), {}
    for _ in range(5_000):
        scraps = rng.choices(SCRAPS.split(), k=rng.randint(1, 4))
        line = "".join(scrap + rng.choice(["", " ", " ", "    ", "\t"]) for scrap in scraps)
        outline, spellings = vocabulary.outline(line)
        words = vocabulary.words(line)
        shape = [mark for mark, _ in words]
        assert shapes.setdefault(outline, shape) == shape, line
        assert spellings == [spelling for mark, spelling in words if mark.startswith("\0")], line
    assert len(shapes) < 4_500  # so that some were compared
