import pytest

SYNCED_ROWS = "\n1,2026-03-02,{},5,2026-03-03 01:00\n1,2026-03-02,{},7,2026-03-03 09:00"


@pytest.mark.parametrize(
    ("header", "values", "is_dimension"),
    [
        ("Surface", ("feed", "story"), True),
        ("criterion_id", ("11", "12"), True),
        ("Surface", ("feed", "feed"), False),
        ("quality_ranking", ("average", "top"), False),
        ("_airbyte_raw_id", ("a1", "b2"), False),
    ],
)
def test_unknown_column_is_breakdown_if_it_splits_rows(
    detect_csv_layout, header, values, is_dimension
):
    text = f"ad_id,date,{header},spend,_fivetran_synced" + SYNCED_ROWS.format(*values)
    assert ("breakdown" in detect_csv_layout(text).columns.indexes) == is_dimension


def test_values_identify_date_currency_and_result_type(detect_csv_layout):
    layout = detect_csv_layout("ad_id,Aa,Bb,Cc,Results,spend\n1,2026-03-02,PLN,reach,900,5")
    assert layout.columns.get_indexes("date", "currency", "result_type") == [1, 2, 3]


@pytest.mark.parametrize(("second_ad", "expected"), [("a", [1]), ("b", [])])
def test_start_date_is_date_only_if_one_ad_has_several(detect_csv_layout, second_ad, expected):
    layout = detect_csv_layout(f"ad_id,First day,spend\na,2026-03-02,5\n{second_ad},2026-03-03,5")
    assert layout.columns.get_indexes("date") == expected
