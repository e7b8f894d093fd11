"""The places in a log that may hold its coups, each with the ways to read it into rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...support.errors import InputError, argument, choose, quoted, suggestion
from ..read import text
from ..read.blocks import Skips, TextBlock
from ..read.formats import LogFormat, Offer, formats
from ..read.formats.pattern import compiled
from ..read.layout import Layout
from ..read.options import Options
from ..read.reshape import reshaped
from ..read.sources import Source


@dataclass(frozen=True)
class OfferedPart:
    """One place in a log, and one way to read it into rows."""

    format: LogFormat
    offer: Offer

    @property
    def name(self) -> str:
        return "/".join(filter(None, [self.format.source.member, self.offer.part]))

    def is_named(self, name: str) -> bool:
        member = self.format.source.member
        names = [self.name, self.offer.part, member, member.rpartition("/")[2]]
        return _part_key(name) in map(_part_key, filter(None, names)) or name == self.name

    def shaped(self, layout: Layout) -> "OfferedPart":
        return OfferedPart(self.format, Offer(layout, self.offer.part))

    def blocks(self, skips: Skips, *, only_sample: bool = False) -> Iterator[TextBlock]:
        blocks = self.format.blocks(self.offer, skips, only_sample)
        return reshaped(blocks, self.offer.layout, skips)

    def holds(self, other: "OfferedPart") -> bool:
        """Whether the other lies within this one's records."""
        same = self.format.source is other.format.source and self.format.name == other.format.name
        ours, theirs = self.offer.part, other.offer.part
        nested = self.format.name.startswith("json") and theirs != ours
        return same and nested and (not ours or theirs.startswith((f"{ours}.", f"{ours}[")))


def _part_key(name: str) -> str:
    return name.lower().replace("[]", "").strip("$./")


def offered_parts(
    sources: Sequence[Source], options: Options, broken: dict[str, InputError]
) -> Iterator[OfferedPart]:
    layout = options.layout
    for source in sources:
        if options.pattern is not None:
            compiled(options.pattern)
            shape = replace(layout or Layout(""), format="pattern", pattern=options.pattern)
            if encoding := text.encoding_of(source):
                yield OfferedPart(
                    formats()["pattern"](source), Offer(replace(shape, encoding=encoding))
                )
        elif layout is None:
            for format in (kind(source) for kind in formats().values()):
                try:
                    yield from (OfferedPart(format, offer) for offer in format.offers())
                except InputError as error:
                    broken.setdefault(source.member, error)
        else:
            format = formats()[choose(layout.format, formats(), "format")](source)
            names = [offer.part for offer in format.offers()]
            if not names and layout.encoding and text.encoding_of(source):
                names = [""]  # the layout knows better than the format's own guess
            yield from (OfferedPart(format, Offer(layout, name)) for name in dict.fromkeys(names))


def wanted_parts(parts: list[OfferedPart], options: Options) -> list[OfferedPart]:
    saved = options.layout.parts if options.layout else ()
    for name in saved if options.part is None else [options.part]:
        if parts and not any(part.is_named(name) for part in parts):
            known = list(dict.fromkeys(filter(None, (part.name for part in parts))))
            hint = (
                suggestion(name, known) if known else f"It has none: leave out {argument('part')}."
            )
            raise InputError(f"The log has no part {quoted(name)}. {hint}")
    if options.part is not None:
        return [part for part in parts if part.is_named(options.part)]
    ignored = [*options.ignore, *(options.layout.ignore if options.layout else ())]
    return [part for part in parts if not part.name or part.name not in ignored]
