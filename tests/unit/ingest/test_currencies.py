import pytest

from preflight.ingest.currencies import (
    find_amount_currency,
    parse_currency,
    split_currency,
    strip_currency,
)


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Spend TRY", ("Spend", "TRY")),
        ("spend_rub", ("spend", "RUB")),
        ("Amount spent （ＵＳＤ）", ("Amount spent", "USD")),
        ("Cost [eur]", ("Cost", "EUR")),
        ("Spend in PEN", ("Spend", "PEN")),
        ("costInUsd", ("cost", "USD")),
        ("Gasto, R$", ("Gasto", "BRL")),
        ("Clicks (all)", ("Clicks (all)", None)),
        ("Cost per day", ("Cost per day", None)),
    ],
)
def test_split_currency_returns_bare_header_and_code(header, expected):
    assert split_currency(header) == expected


@pytest.mark.parametrize("cell", ["EUR.", "ｅｕｒ", "€", " euros "])
def test_parse_currency_normalizes_cell(cell):
    assert parse_currency(cell) == "EUR"


@pytest.mark.parametrize(
    ("amount", "expected_currency", "expected_text"),
    [
        ("₹8 lakh", "INR", "8 lakh"),
        ("Rs. 2,00,000", "RS", "2,00,000"),
        ("R$ 6,93", "BRL", "6,93"),
        ("1 200 руб.", "RUB", "1 200"),
        ("5000円", "JPY", "5000"),
        ("500 lira", "TRY", "500"),
        ("USD 12", "USD", "12"),
        ("$12 CAD", "CAD", "12"),
        ("5 bln", "", "5 bln"),
        ("USD", "", ""),
    ],
)
def test_find_amount_currency_and_strip_currency_split_amount(
    amount, expected_currency, expected_text
):
    assert find_amount_currency(amount) == expected_currency
    assert strip_currency(amount) == expected_text
