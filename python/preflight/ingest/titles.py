"""Extract values from a sheet's title: the text above its header."""

import re

from preflight.ingest.currencies import parse_currency
from preflight.ingest.parsing import FULL_DATE, MULTIPLIER_EXPONENTS

_MULTIPLIER = "|".join(MULTIPLIER_EXPONENTS)
_TOTAL_BUDGET = re.compile(
    r"(?i)\b(?:total|budget|orçamento|presupuesto)\s*(?:[:=]|of|de)?\s*"
    r"(?P<amount>(?:\S{0,3}?|[a-z]{3} |rs\.? )\d[\d.,]*"
    rf"(?: ?(?:{_MULTIPLIER})\b)?(?: [^\W\d]{{2,7}}\b)?)"
)
# As in "Budget 2026", "Budget Oct 2026" and "Budget Q4"
_CALENDAR_PERIOD = re.compile(r"20\d\d|(?i:[a-z]{3} 20\d\d|[qh]\d)")


def parse_report_period(title: str) -> tuple[str | None, str | None]:
    """Return the two dates on one line of `title`, or else its first two dates."""
    for text in (*title.splitlines(), title):
        if len(dates := FULL_DATE.findall(text)) > 1:
            return dates[0], dates[1]
    return None, None


def parse_title_currency(title: str) -> str | None:
    """Return the currency of a line of `title` such as "Currency: AUD"."""
    match = re.search(r"(?im)^currency(?: code)?:? +(\S+)$", title)
    return parse_currency(match[1]) if match else None


def parse_total_budget(title: str) -> str | None:
    """Return the amount that follows a word such as "total" in `title`, with its currency."""
    match = _TOTAL_BUDGET.search(title)
    if not match:
        return None
    amount = match["amount"]
    prefix, _, last_word = amount.rpartition(" ")
    is_unit = parse_currency(last_word) or re.fullmatch(_MULTIPLIER, last_word, re.IGNORECASE)
    if prefix and last_word.isalpha() and not is_unit:
        amount = prefix
    return None if _CALENDAR_PERIOD.fullmatch(amount) else amount
