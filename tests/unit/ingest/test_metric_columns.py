import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from preflight.errors import PreflightError
from preflight.ingest.conversion import make_cell_normalizer

FIELD_BY_HEADER = {
    "Impressions": "impressions",
    "Clicks": "clicks",
    "Spend": "spend",
    "Conversions": "conversions",
}


def make_report(seed=0, row_count=8):
    """Return a report's columns by header, with ratios rounded as platforms round them."""
    rng = random.Random(seed)
    rows = []
    for index in range(row_count):
        impressions = rng.randint(2_000, 90_000)
        clicks = rng.randint(20, impressions // 20)
        spend, conversions = rng.randint(500, 90_000) / 100, rng.randint(1, 19)
        rows.append(
            {
                "Day": f"2026-03-{index % 28 + 1:02}",
                "Ad name": f"Hero {index % 3}",
                "Impressions": impressions,
                "Clicks": clicks,
                "Spend": spend,
                "Conversions": conversions,
                "Likes": rng.randint(0, clicks),
                "CTR": f"{clicks / impressions:.2%}",
                "CPC": f"{spend / clicks:.2f}",
                "CPM": f"{1000 * spend / impressions:.2f}",
                "CPA": f"{spend / conversions:.2f}",
            }
        )
    return {header: [row[header] for row in rows] for header in rows[0]}


def format_csv(columns, new_headers):
    rows = [[new_headers.get(header, header) for header in columns]]
    return "\n".join(
        ",".join(map(str, row)) for row in rows + list(zip(*columns.values(), strict=True))
    )


def sum_field(layout, columns, field_name):
    [index] = layout.columns.indexes[field_name]
    normalize = make_cell_normalizer(field_name, layout)
    return sum(float(normalize(str(cell))) for cell in list(columns.values())[index])


@settings(max_examples=300)
@given(data=st.data(), seed=st.integers(0, 10**6), row_count=st.integers(1, 30))
def test_unknown_headers_give_same_totals_or_error_that_names_them(
    detect_csv_layout, data, seed, row_count
):
    report = make_report(seed, row_count)
    deleted = data.draw(st.sets(st.sampled_from(["Likes", "CTR", "CPC", "CPM", "CPA"])))
    headers = data.draw(st.permutations([header for header in report if header not in deleted]))
    columns = {header: report[header] for header in headers}
    renamed = data.draw(st.sets(st.sampled_from(headers), min_size=1))
    new_headers = {header: f"Zq{'x' * (1 + headers.index(header))}" for header in renamed}
    try:
        layout = detect_csv_layout(format_csv(columns, new_headers))
    except PreflightError as error:
        assert any(new_header in str(error) for new_header in new_headers.values())
        return
    for header, field_name in FIELD_BY_HEADER.items():
        assert sum_field(layout, columns, field_name) == pytest.approx(sum(report[header]))


def test_named_ratios_identify_all_four_metrics(detect_csv_layout):
    report = make_report()
    new_headers = dict(zip(FIELD_BY_HEADER, ["Aa", "Bb", "Cc", "Dd"], strict=True))
    layout = detect_csv_layout(format_csv(report, new_headers))
    methods = {
        row["field"]: row["method"] for row in layout.columns.describe_columns(layout.header)
    }
    assert [methods[name] for name in FIELD_BY_HEADER.values()] == ["arithmetic"] * 4
    assert layout.columns.get_indexes(*FIELD_BY_HEADER.values()) == [2, 3, 4, 5]


def test_prices_reveal_spend_in_micros(detect_csv_layout):
    report = make_report()
    columns = report | {"Spend": [round(spend * 1e6) for spend in report["Spend"]]}
    layout = detect_csv_layout(format_csv(columns, {}))
    assert sum_field(layout, columns, "spend") == pytest.approx(sum(report["Spend"]))


def test_prices_contradict_wrong_unit_or_column(detect_csv_layout):
    report = make_report()
    cents = report | {"Spend": [round(spend * 100) for spend in report["Spend"]]}
    with pytest.raises(PreflightError, match='"Spend",spend,cents'):
        detect_csv_layout(format_csv(cents, {}))
    with pytest.raises(PreflightError, match='computed from "Net", and not from "Spend"'):
        detect_csv_layout(format_csv(report | {"Spend": [900] * 8, "Net": report["Spend"]}, {}))
