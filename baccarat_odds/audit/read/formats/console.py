"""Console output, read by the sentences that a layout holds."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from .. import text
from ..blocks import RECORDS, Skips, TextBlock, batches, record_blocks
from ..console.script import Listener, Script
from ..console.sentences import SentenceReader
from . import LogFormat, Offer

LEARNT_FROM = 6_000  # lines


class Console(LogFormat):
    name = "console"

    def offers(self) -> Iterator[Offer]:
        return iter(())  # its sentences must be learnt

    def description(self, offer: Offer) -> str:
        return f"console output, in {len(offer.layout.sentences):,} sentences"

    def blocks(self, offer: Offer, skips: Skips, only_sample: bool) -> Iterator[TextBlock]:
        layout = offer.layout
        lines = self.lines(layout.encoding, only_sample)
        transcript = SentenceReader(layout.sides, bare_cards=layout.bare_cards).read(lines)
        coups = Listener(Script.read(layout.sentences, layout.opens), skips).coups(transcript)
        last: list[tuple[int, dict[str, str]]] = []
        for batch in batches(((coup.line, coup.record()) for coup in coups), RECORDS - 1):
            yield from record_blocks(last + batch[:-1])
            last = batch[-1:]
        # A program may be stopped between any two lines of its last coup.
        yield from (replace(block, open_end=True) for block in record_blocks(last))

    def lines(self, encoding: str, only_sample: bool) -> Iterator[tuple[int, str]]:
        lines = text.numbered_lines(self.source, encoding, only_sample=False)
        return islice(lines, LEARNT_FROM) if only_sample else lines
