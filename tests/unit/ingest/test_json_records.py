import json

import pytest

from preflight.errors import PreflightError
from preflight.ingest.json_records import parse_records


def test_parse_records_reads_json_lines():
    assert parse_records('{"ad": "a"}\n\n{"ad": "b"}\n') == [{"ad": "a"}, {"ad": "b"}]


def test_parse_records_flattens_objects_and_dates():
    document = {"metrics": {"clicks": 2}, "start": {"year": 2026, "month": 2, "day": 3}}
    assert parse_records(json.dumps(document)) == [{"metrics.clicks": 2, "start": "2026-2-3"}]


def test_parse_records_repeats_parent_values_for_nested_metrics():
    document = {"ad": "a", "days": [{"impressions": 1}, {"impressions": 2}]}
    assert parse_records(json.dumps(document)) == [
        {"ad": "a", "impressions": 1},
        {"ad": "a", "impressions": 2},
    ]


def test_parse_records_keeps_action_list_as_one_cell():
    document = {"ad": "a", "actions": [{"action_type": "spend_credits", "value": "3"}]}
    assert parse_records(json.dumps(document)) == [document]


def test_parse_records_raises_for_truncated_json():
    with pytest.raises(PreflightError, match="not valid JSON"):
        parse_records('{"data": [{"ad_id": ')
