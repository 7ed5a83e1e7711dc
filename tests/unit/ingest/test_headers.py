import pytest

from preflight.ingest.headers import normalize_column_name, normalize_header


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("Ad Set Name", "adsetname"),
        ("Impressões", "impressoes"),
        ("metrics.cost_micros", "costmicros"),
        ("D7 %", "d7pct"),
    ],
)
def test_normalize_header_removes_formatting(header, expected):
    assert normalize_header(header) == expected


def test_normalize_column_name_returns_safe_identifier():
    assert normalize_column_name('Tag: "Hook" type') == "tag_hook_type"


@pytest.mark.parametrize(
    ("header", "attribute", "expected"),
    [
        ("Amount spent (EUR)", "field", "spend"),
        ("metrics_clicks", "field", "clicks"),
        ("Amount spent (EUR)", "currency", "EUR"),
        ("Tag Mood", "field", "tag_mood"),
        ("Headline 12", "detail", "numbered"),
        ("d07_retention", "field", "retained"),
        ("d07_retention", "detail", "7"),
    ],
)
def test_find_mapping_parses_header(registry, header, attribute, expected):
    assert getattr(registry.find_mapping(header), attribute) == expected


def test_find_mapping_returns_none_for_unknown_header(registry):
    assert registry.find_mapping("Weather") is None


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        (["Ad set name", "Amount spent (INR)"], "meta"),
        (["Ad name", "Amount spent (INR)"], "table"),
        (["Time period", "Spend"], "table"),
        (["Ad", "Impr.", "Spend"], "microsoft"),
        (["Ad", "Impr.", "Cost"], "google"),
        (["ad_id", "impressions"], "table"),
    ],
)
def test_find_source_returns_first_match(registry, headers, expected):
    assert registry.find_source("history", headers).name == expected
