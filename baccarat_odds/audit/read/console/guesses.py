"""Which words of a console log name the sides, the ace and the court cards, in any language."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from ....model.cards import MOST_CARDS, SIDES, WINNERS
from ..cells import SIDE_WORDS
from .sentences import SentenceReader
from .slots import FEW, VARIED
from .words import RANK_MARKS, Mark, Vocabulary

# These name a side only in a log that has no better word for it.
_MAKESHIFTS = {
    "banker": ["bank", "dealer", "computer", "house", "cpu", "opponent"],
    "player": ["you", "your", "user"],
}
_OFTEN = 0.2  # as a share of the commonest word for a side
_STEM = 4  # letters that the forms of one word share

_FACES = {"A": {"A", "As", "1", "14"}, "J": {"J", "11"}, "Q": {"Q", "12"}, "K": {"K", "13"}}
_MOST_OFTEN = 0.25  # the share of cards that one rank may seem to have

Surroundings = tuple[tuple[str, ...], tuple[str, ...]]  # what comes before a word, and what after


def known_sides(lines: Sequence[str], labels: Mapping[str, str]) -> dict[str, str]:
    """The words for the sides that the log uses, of those that are known or that the user gives."""
    usual = {word: side for side in SIDES for word in SIDE_WORDS[side].split()}
    makeshifts = {word: side for side in SIDES for word in _MAKESHIFTS[side]}
    given = {word: side for word, side in labels.items() if side in WINNERS and word.isalpha()}
    every = usual | makeshifts | given
    vocabulary = Vocabulary({word: word for word in every})
    found = (word for line in lines for mark, word in vocabulary.words(line) if mark == Mark.SIDE)
    counts = Counter(word for word in found if word in every)
    often = _OFTEN * max(counts.values(), default=0)
    sides: dict[str, str] = {}
    for side in SIDES:
        proper = [word for word in counts if every[word] == side and word not in makeshifts]
        spelt_out = any(counts[word] >= often for word in proper if word not in "pb")
        stand_ins = [word for word in _MAKESHIFTS[side] if counts[word] >= often and counts[word]]
        sides |= dict.fromkeys(proper if spelt_out else proper + stand_ins, side)
    return sides | given


def guessed_sides(lines: Sequence[str], *, bare_cards: bool) -> Iterator[dict[str, str]]:
    """The two words by which the commonest sentences with cards differ, each way round."""
    transcript = SentenceReader({}, bare_cards=bare_cards).read(enumerate(lines))
    slots = (
        each for printed in transcript for each in zip(printed.sentence.slots, printed.filling)
    )
    hands = (slot for slot, text in slots if slot.kind == "cards" and text.count(" ") < MOST_CARDS)
    labels = Counter(slot.label for slot in hands if slot.label)
    commonest = [label for label in labels if label in dict(labels.most_common(2))]
    if len(commonest) < len(SIDES):
        return
    first, second = _differences(*commonest)
    words = {word for line in lines for word in re.findall(r"[^\W\d_]+", line.lower())}

    def forms(word: str, other: str) -> list[str]:
        stem = word[: max(_STEM, len(_shared(word, other)) + 1, len(word) - 2)]
        alike = [w for w in words if w.startswith(stem) and len(w) <= len(word) + 3]
        return [word, *sorted(alike)] if len(stem) >= _STEM else [word]

    if first and second:
        ours, theirs = forms(first, second), forms(second, first)
        for one, other in (SIDES, SIDES[::-1]):
            yield dict.fromkeys(ours, one) | dict.fromkeys(theirs, other)


def _differences(first: str, second: str) -> tuple[str, str]:
    """The longest word of each that the other lacks. Where nothing parts words, the letters."""
    if " " in first + second or first.isascii():
        own = (set(a.split()) - set(b.split()) for a, b in [(first, second), (second, first)])
        ours, theirs = (max(sorted(words), key=len, default="") for words in own)
        return ours, theirs
    if re.search(r"[\u3040-\u9fff]", first):
        start = len(_shared(first, second))
        end = len(_shared(first[::-1], second[::-1]))
        return first[start : len(first) - end], second[start : len(second) - end]
    return first, second


def _shared(first: str, second: str) -> list[tuple[str, str]]:
    """The letters with which both begin."""
    return list(takewhile(lambda two: two[0] == two[1], zip(first, second)))


def guessed_faces(lines: Sequence[str], sides: Mapping[str, str]) -> Iterator[dict[str, str]]:
    """Words that stand where ranks do, if there is just one for each face that is never seen.

    The court cards count alike, so the guesses differ only in which word is the ace.
    """
    ranks, others = _by_place(lines, Vocabulary(sides))
    seen: Counter[str] = Counter()
    words: Counter[str] = Counter()
    for place in others:
        if len(ranks[place]) >= VARIED:
            seen += ranks[place]
            words += others[place]
    unknown = [word for word, n in words.items() if FEW <= n <= _MOST_OFTEN * seen.total()]
    missing = [face for face, spellings in _FACES.items() if spellings.isdisjoint(seen)]
    if len(unknown) == len(missing):
        for first in range(len(unknown) if "A" in missing else min(1, len(unknown))):
            yield dict(zip(unknown[first:] + unknown[:first], missing))


def _by_place(
    lines: Sequence[str], vocabulary: Vocabulary
) -> tuple[dict[Surroundings, Counter[str]], dict[Surroundings, Counter[str]]]:
    """The ranks, and the other words, that stand at each place of a line."""
    ranks: dict[Surroundings, Counter[str]] = defaultdict(Counter)
    others: dict[Surroundings, Counter[str]] = defaultdict(Counter)
    for line in lines:
        words = [word for word in vocabulary.split(line[:200]) if word.strip("'\" \t")]
        meanings = list(map(vocabulary.meaning, words))
        shape = tuple(Mark.NUMBER if mark in RANK_MARKS else mark for mark, _ in meanings)
        for n, (word, (mark, spelt)) in enumerate(zip(words, meanings)):
            place = shape[:n], shape[n + 1 :]
            if mark in RANK_MARKS:
                ranks[place][spelt] += 1
            elif word.isalpha():
                others[place][word.lower()] += 1
    return ranks, others
