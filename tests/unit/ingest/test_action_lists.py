import json

import pytest

from preflight.ingest.action_lists import parse_action_list


@pytest.mark.parametrize("serialize", [json.dumps, repr])
def test_parse_action_list_returns_value_by_action_type(serialize):
    cell = serialize([{"action_type": "purchase", "value": "2.5"}, {"action_type": "lead"}])
    assert parse_action_list(cell) == {"purchase": "2.5", "lead": "0"}


def test_parse_action_list_sums_destinations_and_uses_default_attribution():
    windows = [
        {"attribution_windows": ["1d_view"], "value": "2"},
        {"attribution_windows": ["default"], "value": "9"},
    ]
    entries = [
        {"action_type": "link_click", "action_destination": "shop", "value": 70},
        {"action_type": "link_click", "action_destination": "page", "value": 10},
        {"action_type": "purchase", "1d_click": "2", "7d_click": "3", "1d_view": "1"},
        {"indicator": "actions:lead", "values": windows},
    ]
    expected = {"link_click": "80", "purchase": "4", "actions:lead": "9"}
    assert parse_action_list(json.dumps(entries)) == expected
