"""Format numbers, dates and names for display."""

from dataclasses import dataclass
from datetime import date

from babel.numbers import format_currency, format_decimal

MISSING_VALUE = "–"
MAX_NAME_LENGTH = 60


@dataclass(frozen=True)
class NumberFormatter:
    """Formats numbers for one currency. A None value is formatted as `MISSING_VALUE`.

    Attributes:
        currency: The ISO 4217 code, or None if the inputs name no currency.
        task_units: The unit of each task: money, fraction, probability, ratio or another.
        use_currency_symbol: Whether to write the symbol (₹) or the code (INR).
    """

    currency: str | None
    task_units: dict[str, str]
    use_currency_symbol: bool = True

    @property
    def _uses_indian_grouping(self) -> bool:
        """Whether digits are grouped in lakhs and crores, as in 12,34,567."""
        return self.currency == "INR"

    @property
    def _locale(self) -> str:
        return "en_IN" if self._uses_indian_grouping else "en_US"

    def format_count(self, value: float | None) -> str:
        """Return `value` with up to one decimal below 10, and as an integer otherwise."""
        if value is None:
            return MISSING_VALUE
        decimal_count = 1 if abs(value) < 10 else 0
        return format_decimal(round(value, decimal_count), locale=self._locale)

    def format_money(self, value: float | None) -> str:
        """Return the amount `value` with no decimals from 100, two from 0.1, and three below."""
        if value is None:
            return MISSING_VALUE
        if 0 < abs(value) < 100:
            return self._format_amount(value, ".00" if abs(value) >= 0.1 else ".000")
        return self._format_amount(value, "")

    def format_budget(self, amount: float) -> str:
        """Return `amount` with all of its decimals, since the user types it."""
        return self._format_amount(amount, "" if float(amount).is_integer() else ".00")

    def _format_amount(self, value: float, decimal_pattern: str) -> str:
        # In a CLDR number pattern, ¤ is the currency's symbol and ¤¤ its code.
        pattern = ("#,##,##0" if self._uses_indian_grouping else "#,##0") + decimal_pattern
        if self.currency:
            pattern = ("¤" if self.use_currency_symbol else "¤¤ ") + pattern
        return format_currency(
            value, self.currency or "XXX", pattern, self._locale, currency_digits=False
        )

    def format_task_value(self, value: float | None, task: str) -> str:
        """Return `value`, a forecast or an outcome of `task`, in the unit of that task."""
        if value is None:
            return MISSING_VALUE
        match self.task_units.get(task, "money"):
            case "money":
                return self.format_money(value)
            case "fraction":
                # From 1,000%, three significant digits would need scientific notation.
                return f"{100 * value:.3g}%" if value < 10 else f"{value:.0%}"
            case "probability":
                return format_probability(value)
            case "ratio":
                return f"{value:.2f}×"
            case _:
                return f"{value:.0f}"


def format_percent(fraction: float, decimal_count: int = 0, signed: bool = False) -> str:
    """Return `fraction` as a percentage with `decimal_count` decimals, and "+" if `signed`."""
    sign = "+" if signed else ""
    return f"{fraction:{sign}.{decimal_count}%}"


def format_probability(value: float | None) -> str:
    """Return `value` as a percentage, never rounded to 0% or 100%: no forecast is certain."""
    if value is None:
        return MISSING_VALUE
    if value < 0.01:
        return "under 1%"
    if value > 0.99:
        return "over 99%"
    return f"{value:.0%}"


def format_date(value: date) -> str:
    """Return `value` in the form 5 Sep 2026."""
    return f"{value.day} {value:%b %Y}"


def pluralize_noun(noun: str, count: float = 2) -> str:
    """Return `noun` in the plural unless `count` is 1. Only a single ASCII word is inflected."""
    is_inflectable = noun.isascii() and noun.isalpha() and not noun.endswith("s")
    return f"{noun}s" if is_inflectable and count != 1 else noun


def format_event(conversion_event: str | None, count: float = 2) -> str:
    """Return the noun for `count` occurrences of `conversion_event`, which may be unnamed."""
    return pluralize_noun(conversion_event or "conversion", count)


def remove_control_characters(text: str) -> str:
    """Return the printable characters of `text`, so that input cannot control a terminal."""
    return "".join(filter(str.isprintable, text))


def format_name(name: str) -> str:
    """Return `name` without control characters, truncated to `MAX_NAME_LENGTH`."""
    printable_name = remove_control_characters(name)
    if len(printable_name) <= MAX_NAME_LENGTH:
        return printable_name
    return printable_name[: MAX_NAME_LENGTH - len("...")] + "..."
