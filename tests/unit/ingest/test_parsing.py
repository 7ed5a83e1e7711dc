from datetime import date
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_decimal, get_decimal_symbol
from hypothesis import given
from hypothesis import strategies as st

from preflight.ingest.parsing import Locale, get_range_end

# Each is a pattern and a locale.
DAY_FIRST_FORMATS = [
    ("yyyy-MM-dd", "en"),
    ("yyyyMMdd", "en"),
    ("d/M/yy", "en"),
    ("dd.MM.yyyy", "de"),
    ("MMM d, yyyy", "en"),
    ("d 'de' MMMM 'de' yyyy", "pt"),
    ("EEE, d MMM yyyy", "es"),
    ("d MMMM yyyy", "fr"),
    ("d MMMM yyyy", "ru"),
    ("d MMMM yyyy", "tr"),
    ("d MMMM yyyy", "pl"),
    ("y. M. d.", "ko"),
]
DECIMAL_POINT_CASES = {
    "12": "12",
    "-3.5": "-3.5",
    "1,248": "1248",
    "1,23,456.50": "123456.50",
    "1'200.25": "1200.25",
    "1\u00a0200": "1200",
    "1.25e1": "12.5",
    "１２": "12",
    "2.5%": "2.5%",
    "$1,200": "1200",
    "-$5": "-5",
    "$-5": "-5",
    "500/-": "500",
    "2k": "2000",
    "3 mil": "3000",
    "1.5 million": "1500000",
    "2 cr": "20000000",
    "₹8 lakh": "800000",
    "Rs. 2,00,000": "200000",
    "1 200 руб.": "1200",
    "5000円": "5000",
    "500 lira": "500",
    "USD 12": "12",
}
DECIMAL_COMMA_CASES = {
    "6,93": "6.93",
    "1.248": "1248",
    "1.234.567,8": "1234567.8",
    "R$ 6,93": "6.93",
    "1 200,50 €": "1200.50",
    "1 200 руб.": "1200",
    "2,5%": "2.5%",
}


@pytest.mark.parametrize(
    ("cases", "has_decimal_comma"), [(DECIMAL_POINT_CASES, False), (DECIMAL_COMMA_CASES, True)]
)
def test_normalize_number_accepts_each_format(cases, has_decimal_comma):
    assert {cell: Locale(has_decimal_comma).normalize_number(cell) for cell in cases} == cases


@pytest.mark.parametrize("cell", ["", "many", "5 bln", "USD", "$", "1,2", "1.2.3", "2026-01-31"])
def test_normalize_number_returns_none_for_invalid_text(cell):
    assert Locale().normalize_number(cell) is None


@given(st.decimals(0, 10**9, places=2), st.sampled_from(["en_US", "en_IN", "pt_BR", "fr_FR"]))
def test_normalize_number_inverts_locale_formatting(number, language):
    locale = Locale(has_decimal_comma=get_decimal_symbol(language) == ",")
    assert Decimal(locale.normalize_number(format_decimal(number, locale=language))) == number


@pytest.mark.parametrize(
    "cell",
    [
        "2026-02-03",
        "2026-02-03T10:30:00",
        "2026/2/3 00:00",
        "20260203",
        "46056",
        "Feb 3 - Mar 7, 2026",
        "02/03 - 03/07/2026",
        "Feb 3, 2026",
        "3-Feb-26",
        "mar, 3 feb 2026",
        "2026年2月3日",
        "2026-02-03 - 2026-02-09",
    ],
)
def test_normalize_date_accepts_each_format(cell):
    assert Locale().normalize_date(cell) == "2026-02-03"


@pytest.mark.parametrize(
    ("cell", "expected"),
    [("2026-02", "02-01"), ("February 2026", "02-01"), ("02/2026", "02-01"), ("2026-W05", "01-26")],
)
def test_normalize_date_returns_first_day_of_period(cell, expected):
    assert Locale().normalize_date(cell) == f"2026-{expected}"


@pytest.mark.parametrize("cell", ["", "soon", "2026-02-30", "13/13/2026", "20261301", "7"])
def test_normalize_date_returns_none_for_invalid_text(cell):
    assert Locale().normalize_date(cell) is None


@given(st.dates(date(2000, 1, 1), date(2099, 12, 31)), st.sampled_from(DAY_FIRST_FORMATS))
def test_normalize_date_inverts_locale_formatting(day, date_format):
    cell = format_date(day, *date_format)
    assert Locale(is_day_first=True).normalize_date(cell) == day.isoformat()


def test_get_range_end_splits_only_ranges():
    assert get_range_end("Feb 03, 2026 - Feb 07, 2026") == "Feb 07, 2026"
    assert get_range_end("2026-02-03 - Tuesday") == "2026-02-03 - Tuesday"
