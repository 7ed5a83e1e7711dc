import pytest

from preflight.errors import PreflightError


def test_detect_layout_finds_header_below_title(detect_csv_layout):
    layout = detect_csv_layout("Report\n2026-05-01 to 2026-05-07\nad_id,impressions\na,5")
    assert layout.header_line == 3
    assert layout.columns.indexes == {"ad_id": [0], "impressions": [1]}
    assert layout.metadata.report_end == "2026-05-07"


def test_detect_layout_uses_default_header_for_headerless_settings(detect_csv_layout):
    layout = detect_csv_layout("max_step,0.1", input_type="settings")
    assert (layout.header_line, layout.header) == (0, ["setting", "value"])


def test_detect_layout_replaces_rounded_ids_with_names(detect_csv_layout):
    layout = detect_csv_layout("ad_id,ad_name,impressions\n1.20E+17,Hero,5")
    assert layout.columns.indexes == {"ad_name": [1], "impressions": [2]}


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        ("Dear team,\nplease see attached.", "No row looks like a header"),
        ("ad_id,clicks\na,5", "no column for impressions or spend"),
        ("ad_id,impressions,impressions\na,5,6", 'Two columns are headed "impressions"'),
        ("ad_id,impressions,Net cost,Gross cost\na,5,6,7", '"Net cost",spend'),
        ("ad_id,impressions,Agency cost\na,500,7", '"Agency cost",spend'),
        ("ad_id,Click type,Impr.\na,Headline,5", "share their impressions"),
        ("Campaign,Cost\nc,5\n\nAd name,Clicks,Spend\na,1,2", "several tables"),
        ("ad_id,impressions,spend\na,1000,9000000", '"spend",spend,micros'),
    ],
)
def test_detect_layout_raises_for_unusable_table(detect_csv_layout, text, expected_message):
    with pytest.raises(PreflightError, match=expected_message):
        detect_csv_layout(text)
