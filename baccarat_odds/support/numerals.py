"""The one reader of written numbers: for options, files, logs and published tables."""

import re
import unicodedata
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

DecimalMark = Literal[".", ","]

LONGEST = 2_500  # characters

_MULTIPLES = {"k": 3, "m": 6}  # powers of ten
# A closed list, or "TIE 8" and "RTP 98.9" would be money. Those that are words need capitals.
_CODES = (
    "aed afn amd ang aoa ars aud awg azn bam bbd bdt bgn bhd bif bmd bnd brl bsd btn bwp byn bzd "
    "cad cdf chf clp cny crc cve czk djf dkk dop dzd egp ern etb eur fjd fkp gbp ghs gip gmd gnf "
    "gtq gyd hkd hnl htg huf idr ils inr iqd irr isk jmd jod jpy kes kgs khr kmf kpw krw kwd kyd "
    "kzt lak lbp lkr lrd lsl lyd mdl mga mkd mmk mnt mop mru mur mvr mwk mxn myr mzn nad ngn nio "
    "nok npr nzd omr pab pgk php pkr pln pyg qar ron rsd rub rwf sar sbd scr sdg sek sgd shp sle "
    "srd ssp stn syp szl thb tjs tmt tnd ttd twd tzs uah ugx usd uyu uzs ves vnd vuv wst xaf xcd "
    "xof xpf yer zar zmw zwg rmb ntd btc eth usdt usdc"
)
_WORDLIKE_CODES = "ALL BOB COP CUP GEL MAD PEN SOS TOP TRY"
_CURRENCY = (
    r"(?:[a-z]{0,3}[$¢-¥֏؋৳฿៛\u20a0-\u20c0]|[元円圓원]|(?:kr|zł|kč|fr|rs|rm|rp|руб)\.?|units?|chips?"
    f"|{_CODES.replace(' ', '|')}|(?-i:{_WORDLIKE_CODES.replace(' ', '|')}))"
)
_PLAIN = re.compile(r"-?\d+(?:\.(\d+))?")
_DRESSED = re.compile(
    r"(?P<before>[^\d]*?)(?P<digits>(?:(?<![^\W\d])[.,])?\d(?:[\d.,'_ ]*\d)?\.?)"
    r"(?: ?(?:e|[×x] ?10\^)(?P<exponent>[+-]?\d{1,3}))?(?P<multiple> ?[km](?![^\W\d]))?"
    r"(?P<after>\D*)",
    re.IGNORECASE,
)
# What may stand around the digits, with # for them and ¤ for a currency.
_SHAPES = re.compile(r"[+-]?#%?|\(#%?\)|\(#\)%|[+-]?¤#|¤[+-]#|[+-]?#¤|\(¤#\)|¤\(#\)|\(#¤\)|\(#\)¤")
_SIGN_LAST = re.compile(r"¤?#-|#-¤|#¤-")
_WITH_POINT, _WITH_COMMA = (
    re.compile(
        rf"(?P<whole>\d*|[1-9]\d{{0,2}}(?P<gap>[{other}'_ ]|{other} )\d{{3}}(?:(?P=gap)\d{{3}})*)"
        rf"(?:{mark}(?P<decimals>\d*|(?:\d{{3}}[ _])+\d{{1,3}}))?"
    )
    for mark, other in ((r"\.", ","), (",", r"\."))
)
_SUPERSCRIPT = re.compile("(?<=10)[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_LOOKALIKES = str.maketrans("−–‐‑’", "----'")


class Numeral(NamedTuple):
    """A number as it was written."""

    printed: Fraction  # with no unit: 5 for "5%", and 1500 for "$1.5k"
    places: int  # the decimals that `printed` claims: 2 for "1.50", and -2 for "1.5k"
    is_percent: bool = False
    has_currency: bool = False
    is_plain: bool = True  # with no currency, k or m, and no brackets or last sign for a minus

    @property
    def value(self) -> Fraction:
        return self.printed / 100 if self.is_percent else self.printed


@lru_cache(maxsize=4096)
def read_numeral(text: str, decimal_mark: DecimalMark = ".") -> Numeral | None:
    """One number, or None if the text is anything else.

    `decimal_mark` settles a number that could be read either way, such as 1,234.

    >>> read_numeral("(1.234,50 €)").value, read_numeral("-1.06%").places
    (Fraction(-2469, 2), 2)
    """
    if len(text) > LONGEST:
        return None
    if decimal_mark == "." and (plain := _PLAIN.fullmatch(text)):
        places = len(plain[1] or "")
        return Numeral(Fraction(int(text.replace(".", "")), 10**places), places)
    parts = _DRESSED.fullmatch(in_plain_characters(text))
    digits = parts and _read_digits(parts["digits"], decimal_mark)
    if not (parts and digits):
        return None
    shape = f"{parts['before']}#{parts['after']}"
    if not _SHAPES.fullmatch(shape):
        shape = "".join(re.sub(_CURRENCY, "¤", shape, flags=re.IGNORECASE).split())
    is_sign_last = bool(_SIGN_LAST.fullmatch(shape))
    if not (is_sign_last or _SHAPES.fullmatch(shape)):
        return None
    multiple = _MULTIPLES.get((parts["multiple"] or "").strip().lower(), 0)
    scaled, places = digits
    places -= int(parts["exponent"] or 0) + multiple
    size = scaled * Fraction(10) ** -places
    return Numeral(
        -size if "-" in shape or "(" in shape else size,
        places,
        is_percent="%" in shape,
        has_currency="¤" in shape,
        is_plain=not (multiple or is_sign_last or "¤" in shape or "(" in shape),
    )


def _read_digits(text: str, decimal_mark: DecimalMark) -> tuple[int, int] | None:
    """The digits as a whole number, and how many of them are decimals."""
    point, comma = _WITH_POINT.fullmatch(text), _WITH_COMMA.fullmatch(text)
    found = (point or comma) if decimal_mark == "." else (comma or point)
    if not found:
        return None
    whole, decimals = (re.sub(r"\D", "", found[part] or "") for part in ("whole", "decimals"))
    return int(whole + decimals), len(decimals)


def in_plain_characters(text: str) -> str:
    """With ASCII for full-width digits, odd spaces and dashes, and raised exponents."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _SUPERSCRIPT.sub(r"^\g<0>", text))
        text = text.translate(_LOOKALIKES)
    return text.strip()


def decimal_mark_of(texts: Iterable[str]) -> DecimalMark:
    """That of a column or a table, going by those of its numbers that can be read only one way."""
    points = commas = 0
    for text in texts:
        for digits in re.findall(r"\d+(?:[.,]\d+)+", text):
            points += not _WITH_COMMA.fullmatch(digits)
            commas += not _WITH_POINT.fullmatch(digits)
    return "," if commas > points else "."
