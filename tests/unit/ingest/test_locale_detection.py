import pytest

from preflight.errors import PreflightError
from preflight.ingest.locale_detection import (
    AMBIGUOUS,
    detect_day_first,
    detect_decimal_comma,
    infer_date_order,
    infer_decimal_mark,
)
from preflight.ingest.parsing import parse_month
from preflight.ingest.sample import Cell
from preflight.ingest.sheets import NumericCell


def make_cells(texts):
    return [Cell(line, text) for line, text in enumerate(texts, 2)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("6,93", ","),
        ("R$ 1.234,5", ","),
        ("1.234.567", ","),
        ("1,23,456", "."),
        ("0.125", "."),
        ("1.248", AMBIGUOUS),
        ("1248", None),
        ("01.02.2026", None),
        (NumericCell("1.248"), None),
    ],
)
def test_infer_decimal_mark_returns_implied_mark(text, expected):
    assert infer_decimal_mark(text) == expected


@pytest.mark.parametrize(
    ("counts", "decimals", "other_texts", "setting", "expected"),
    [
        (["1.248"], ["1.248"], [], None, True),
        ([], ["1.248", "3.5"], ["0,5"], "comma", False),
        ([], ["1.248"], ["0,5"], "point", True),
        ([], ["1.248"], [], "comma", True),
        ([], ["1,248"], [], None, False),
    ],
)
def test_detect_decimal_comma_prefers_columns_then_other_cells_then_setting(
    counts, decimals, other_texts, setting, expected
):
    actual = detect_decimal_comma(
        make_cells(counts), make_cells(decimals), other_texts, delimiter=",", setting=setting
    )
    assert actual is expected


def test_detect_decimal_comma_raises_for_ambiguous_amount():
    with pytest.raises(PreflightError, match=r"Line 2 has 1,248.*decimal_mark"):
        detect_decimal_comma([], make_cells(["1,248"]), [], delimiter=";", setting=None)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("13/01/2026", "day_first"),
        ("01.02.2026", "day_first"),
        ("1/13/26", "month_first"),
        ("01/02/2026", AMBIGUOUS),
        ("02/02/2026", None),
        ("2026-01-02", None),
    ],
)
def test_infer_date_order_returns_implied_order(text, expected):
    assert infer_date_order(text) == expected


@pytest.mark.parametrize(
    ("dates", "other_texts", "setting", "expected"),
    [
        (["01/02/2026", "13/02/2026"], ["02/13/2026"], "month_first", True),
        (["01/02/2026"], ["02/13/2026"], "day_first", False),
        (["01/02/2026"], [], "dmy", True),
    ],
)
def test_detect_day_first_prefers_dates_then_other_cells_then_setting(
    dates, other_texts, setting, expected
):
    assert detect_day_first(make_cells(dates), other_texts, setting) is expected


@pytest.mark.parametrize(
    ("dates", "expected_message"),
    [
        (["01/02/2026"], "could be day first or month first"),
        (["13/02/2026", "02/13/2026"], "mixes day-first and month-first"),
    ],
)
def test_detect_day_first_raises_for_ambiguous_or_mixed_order(dates, expected_message):
    with pytest.raises(PreflightError, match=expected_message):
        detect_day_first(make_cells(dates), [], setting=None)


@pytest.mark.parametrize(
    ("header", "expected"),
    [("2026-10", "2026-10-01"), ("Oct '26", "2026-10-01"), ("Outubro", "outubro"), ("Notes", None)],
)
def test_parse_month_returns_first_day_or_name(header, expected):
    assert parse_month(header) == expected
