"""Parse numbers and dates as people write them. SQL casts only the plain forms that result."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cache, lru_cache

from babel.dates import get_month_names

from preflight.ingest.currencies import strip_currency
from preflight.ingest.sheets import NumericCell

# A date with a four-digit year
FULL_DATE = re.compile(
    r"\d{4}[-/.] ?\d{1,2}[-/.] ?\d{1,2}|\d{1,2}[-/.]\d{1,2}[-/.]\d{4}"
    r"|\d{1,2}\.?[ -](?:de )?[^\W\d]{3,}\.?[ -](?:de )?\d{4}|[A-Za-z]{3,}\.? \d{1,2}, \d{4}"
    r"|\d{4}[년年] ?\d{1,2}[월月] ?\d{1,2}"
)
YEAR_LAST_DATE = re.compile(
    r"(?P<first>\d{1,2})(?P<separator>[/.-])(?P<second>\d{1,2})(?P=separator)(?:\d{4}|\d{2})(?!\d)"
)
# "mil" is a thousand in Spanish and Portuguese.
MULTIPLIER_EXPONENTS = {
    word: exponent
    for exponent, words in {
        3: "k mil",
        5: "l lakh lakhs lac lacs",
        6: "m mn million",
        7: "cr crore crores",
    }.items()
    for word in words.split()
}
_GROUP_SEPARATOR = r"[,'’\s]"
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?)\s*"
    rf"(?P<integer>\d{{1,3}}(?:{_GROUP_SEPARATOR}\d{{2,3}})*{_GROUP_SEPARATOR}\d{{3}}|\d*)"
    rf"(?P<fraction>(?:\.\d*)?(?:e[-+]?\d{{1,2}})?)"
    rf"\s*(?P<unit>%|{'|'.join(MULTIPLIER_EXPONENTS)})?\s*(?:元|/-)?",
    re.ASCII,
)
_PLAIN_NUMBER = re.compile(r"\d+(\.\d+)?", re.ASCII)
_SWAP_MARKS = str.maketrans(",.", ".,")
_RANGE_SEPARATOR = re.compile(r"\s(?:-|to|a|al|bis|au)\s|[~–—〜]")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
# Of two languages that share a month name, the later one takes precedence.
_MONTH_LANGUAGES = "cs pl nl sv id uk ru tr it de fr es pt en"
_NUMERIC_MONTH = re.compile(r"(?P<year>20\d\d)[-/.](?P<month>\d\d?)(?:[-/.]0?1(?:[T ]00:00:00)?)?")
_NAMED_MONTH = re.compile(r"(?P<name>[^\W\d]+)\.?(?:[ /'’-]+(?:de )?(?:20)?(?P<year>\d\d))?")


@dataclass(frozen=True)
class Locale:
    """How one sheet writes numbers and dates."""

    has_decimal_comma: bool = False
    is_day_first: bool = False

    def normalize_number(self, text: str, exponent: int = 0) -> str | None:
        """Return `text` times 10 ** `exponent` as a plain decimal, or None if it is no number.

        `text` may be `1,23,456`, `R$ 6,93` or `₹8 lakh`. A percentage keeps its sign, as `2.5%`.
        """
        if type(text) is not NumericCell and self.has_decimal_comma:
            text = strip_currency(text).translate(_SWAP_MARKS)
        if not exponent and _PLAIN_NUMBER.fullmatch(text):
            return text
        parts = _NUMBER.fullmatch(strip_currency(text).lower())
        if not parts or not re.match(r"\.?\d", parts["integer"] + parts["fraction"]):
            return None
        digits = parts["sign"] + re.sub(r"\D", "", parts["integer"]) + parts["fraction"]
        number = Decimal(digits).scaleb(exponent + MULTIPLIER_EXPONENTS.get(parts["unit"], 0))
        return f"{number:f}%" if parts["unit"] == "%" else f"{number:f}"

    def normalize_date(self, text: str) -> str | None:
        """Return `text` as YYYY-MM-DD, or None. A month or a range gives its first day."""
        try:
            return _parse_date(text, self.is_day_first).isoformat()
        except ValueError, IndexError, OverflowError:
            return None


def get_range_end(text: str) -> str:
    """Return the second date of a range such as "1 Nov - 7 Nov 2026", or else `text`."""
    *start, end = _RANGE_SEPARATOR.split(text)
    return end.strip() if start and is_date(end.strip()) else text


def is_date(text: str) -> bool:
    """Return whether `text` starts with a date."""
    return bool(FULL_DATE.match(text) or YEAR_LAST_DATE.match(text))


def parse_month(header: str) -> str | None:
    """Return the first day of the month in `header`, its name if it has no year, or None."""
    if match := _NUMERIC_MONTH.fullmatch(header):
        return f"{match['year']}-{match['month']}-01"
    match = _NAMED_MONTH.fullmatch(header.lower())
    month = _get_month_numbers().get(match["name"]) if match else None
    if not match or not month:
        return None
    return f"20{match['year']}-{month}-01" if match["year"] else match["name"]


@lru_cache(maxsize=20_000)
def _parse_date(cell: str, is_day_first: bool) -> date:
    text = re.sub(r"t?\d+:\d\d.*", "", unicodedata.normalize("NFKC", cell).lower()).strip()
    if re.fullmatch(r"\d{8}(\.0)?", text):
        return datetime.strptime(text[:8], "%Y%m%d").date()
    if re.fullmatch(r"[3-6]\d{4}([.,]\d+)?", text):
        return _SPREADSHEET_EPOCH + timedelta(int(text[:5]))
    numbers = [int(digits[:9]) for digits in re.findall(r"\d+", text)]
    if re.fullmatch(r"\d{4}[- ]?w\d\d?", text):
        return date.fromisocalendar(numbers[0], numbers[1], 1)
    years = [number for number in numbers if 1900 < number < 2200]
    # A word before a comma and a day is a weekday, as in "mar, 3 feb 2026".
    words = re.findall(r"[^\W\d]{3,}+(?!\.?,\s*\d\d?\b)", text)
    if month := next(filter(None, (_get_month_numbers().get(word) for word in words)), None):
        day = next((number for number in numbers if number < 32), 0) if len(numbers) > 1 else 1
        return date(years[0] if years else 2000 + numbers[-1], month, day)
    if numbers[0] in years:
        return date(numbers[0], numbers[1], numbers[2] if len(numbers) > 2 else 1)
    if re.fullmatch(r"\d\d?[/.-]\d{4}", text):
        return date(numbers[1], numbers[0], 1)
    day, month = numbers[:2] if is_day_first else numbers[1::-1]
    return date(years[0] if years else 2000 + numbers[2], month, day)


@cache
def _get_month_numbers() -> dict[str, int]:
    return {"sept": 9} | {
        name.lower().rstrip("."): number
        for language in _MONTH_LANGUAGES.split()
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number, name in get_month_names(width, context, language).items()
    }
