"""Detect the currency of an amount, a currency cell or a header."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from babel.numbers import is_currency

# By upper-case symbol or name. `$`, `¥` and `RS` are shared, and are resolved for each account.
_CURRENCY_ALIASES = {
    alias: currency
    for currency, aliases in {
        "$": "$ DOLLAR DOLLARS",
        "¥": "¥",
        "RS": "RS RUPEE RUPEES",
        "AUD": "A$ AU$",
        "BGN": "LEV LEVA ЛВ",
        "BRL": "R$ REAIS",
        "CAD": "C$ CA$",
        "CNY": "RMB YUAN",
        "CZK": "KČ",
        "EUR": "€ EURO EUROS",
        "GBP": "£",
        "HKD": "HK$",
        "HUF": "FT FORINT",
        "IDR": "RP RUPIAH",
        "ILS": "₪",
        "INR": "₹",
        "JPY": "YEN 円",
        "KRW": "₩ WON 원",
        "MMK": "KYAT KYATS",
        "MXN": "MX$",
        "MYR": "RM RINGGIT",
        "NGN": "₦ NAIRA",
        "NZD": "NZ$",
        "PHP": "₱",
        "PLN": "ZŁ ZLOTY",
        "RON": "LEI",
        "RUB": "₽ РУБ RUBLES ROUBLES",
        "SGD": "S$",
        "THB": "฿ BAHT",
        "TRY": "₺ TL LIRA",
        "TWD": "NT$",
        "UAH": "₴ ГРН",
        "USD": "US$",
        "VND": "₫ DONG Đ VNĐ",
    }.items()
    for alias in aliases.split()
}
_SYMBOL = r"[A-Za-z]{0,2}\$|[₹€£₩₦¥₽₺₫₱฿₴₪]"
_AMOUNT_TOKEN = re.compile(rf"{_SYMBOL}|[円원]|[^\W\d_円원]+\.?")
_HEADER_SUFFIX = re.compile(
    rf"(?:(?:[,_ ]+(?i:in)[_ ]+|(?<=[a-z])In(?=[A-Z]))|[,_ ]*[(\[]\s*|[,_ ]+)"
    rf"(?P<currency>{_SYMBOL}|[A-Za-z]{{3}}|руб|円|원)\.?\s*[)\]]?$"
)
# These are also words, as in Meta's "Clicks (all)", so a header must have them in upper case.
_AMBIGUOUS_CODES = ("ALL", "TOP", "VAL")


@lru_cache(maxsize=4_096)
def parse_currency(text: str) -> str | None:
    """Return the ISO code or shared symbol that `text` names, such as "EUR" for "eur."."""
    token = unicodedata.normalize("NFKC", text).strip(" .").upper()
    if token in _CURRENCY_ALIASES:
        return _CURRENCY_ALIASES[token]
    return token if is_currency(token) else None


def normalize_currency(cell: str) -> str:
    """Return the currency that `cell` names, or `cell` itself if it names none."""
    return parse_currency(cell) or cell


def find_amount_currency(amount: str) -> str:
    """Return the currency written in `amount`, or "". An ISO code overrides a shared symbol."""
    if not any(map(str.isdigit, amount)):
        return ""
    tokens = _AMOUNT_TOKEN.findall(unicodedata.normalize("NFKC", amount))
    return max(filter(None, map(parse_currency, tokens)), key=len, default="")


def find_amount_currencies(amounts: Iterable[str]) -> set[str]:
    """Return the distinct currencies written in `amounts`."""
    return {find_amount_currency(amount) for amount in amounts if not is_plain_number(amount)} - {
        ""
    }


def is_plain_number(amount: str) -> bool:
    """Return whether `amount` has only digits and points. It is a fast path around the regexes."""
    return amount.replace(".", "").isdigit()


def strip_currency(amount: str) -> str:
    """Return `amount` without its currency symbol, code or name, and with ASCII digits."""
    if is_plain_number(amount) and amount.isascii():
        return amount
    return _AMOUNT_TOKEN.sub(
        lambda token: "" if "$" in token[0] or parse_currency(token[0]) else token[0],
        unicodedata.normalize("NFKC", amount),
    ).strip()


def split_currency(header: str) -> tuple[str, str | None]:
    """Return `header` without its currency suffix, and that currency or None."""
    normalized = unicodedata.normalize("NFKC", header)
    suffix = _HEADER_SUFFIX.search(normalized)
    if not suffix:
        return header, None
    currency = parse_currency(suffix["currency"])
    if not currency or (currency in _AMBIGUOUS_CODES and suffix["currency"] != currency):
        return header, None
    return normalized[: suffix.start()], currency
