"""Formatting of numbers, dates and names."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from preflight.report.formats import (
    MAX_NAME_LENGTH,
    MISSING_VALUE,
    NumberFormatter,
    format_date,
    format_event,
    format_name,
    format_probability,
)

TASK_UNITS = {"ctr": "fraction", "roi": "ratio", "high_ctr": "probability", "quality": "score"}


@pytest.mark.parametrize(
    ("currency", "amount", "expected"),
    [
        ("USD", 1234567.8, "$1,234,568"),
        ("USD", 12.5, "$12.50"),
        ("USD", 0.0421, "$0.042"),
        ("USD", 0, "$0"),
        ("USD", None, MISSING_VALUE),
        ("INR", 1234567, "₹12,34,567"),
        (None, 1234, "1,234"),
    ],
)
def test_format_money_scales_precision_and_groups_by_currency(currency, amount, expected):
    assert NumberFormatter(currency, {}).format_money(amount) == expected


def test_format_money_writes_code_if_symbol_is_disabled():
    assert NumberFormatter("INR", {}, use_currency_symbol=False).format_money(500) == "INR 500"


@pytest.mark.parametrize(("count", "expected"), [(2.34, "2.3"), (3.0, "3"), (1234.6, "1,235")])
def test_format_count_keeps_decimal_only_below_ten(count, expected):
    assert NumberFormatter("USD", {}).format_count(count) == expected


@pytest.mark.parametrize(
    ("task", "value", "expected"),
    [
        ("ctr", 0.01234, "1.23%"),
        ("ctr", 12.0, "1200%"),
        ("ctr", None, MISSING_VALUE),
        ("roi", 2.5, "2.50×"),
        ("high_ctr", 0.999, "over 99%"),
        ("quality", 71.6, "72"),
        ("retained_installs", 8.0, "$8.00"),
    ],
)
def test_format_task_value_uses_task_unit(task, value, expected):
    assert NumberFormatter("USD", TASK_UNITS).format_task_value(value, task) == expected


@given(st.floats(0, 1))
def test_format_probability_never_shows_certainty(probability):
    assert format_probability(probability) not in ("0%", "100%")


def test_format_date_has_no_leading_zero():
    assert format_date(date(2026, 9, 5)) == "5 Sep 2026"


@pytest.mark.parametrize(
    ("event", "count", "expected"),
    [
        ("purchase", 2, "purchases"),
        ("purchase", 1, "purchase"),
        (None, 0, "conversions"),
        ("leads", 2, "leads"),
        ("add to cart", 2, "add to cart"),
        ("購入", 2, "購入"),
    ],
)
def test_format_event_pluralizes_only_single_ascii_words(event, count, expected):
    assert format_event(event, count) == expected


@given(st.text(st.sampled_from("aé \x1b\r\n"), max_size=100))
def test_format_name_returns_short_printable_text(name):
    formatted_name = format_name(name * 10)
    assert formatted_name.isprintable()
    assert len(formatted_name) <= MAX_NAME_LENGTH
