"""Parse the Meta API's lists of action types and values, saved as JSON or as a Python repr."""

import re
from collections import defaultdict
from decimal import Decimal
from functools import lru_cache

_ENTRY = re.compile(r"\{(?:[^{}]|\{[^{}]*\})*\}")
_INNER_ENTRY = re.compile(r"\{[^{}]*\}")
_ACTION_TYPE = re.compile(r"""\b(?:action_type|indicator)['"]?\s*[:=]\s*['"]?([\w.:]+)""")
_COUNT = re.compile(
    r"""\b(value|\d+d_click|1d_view)['"]?\s*[:=]\s*['"]?(\d+(?:\.\d+)?(?:[eE][-+]?\d\d?)?)"""
)
# Meta's default attribution is 7-day click plus 1-day view. Click windows contain each other.
_CLICK_WINDOWS = ("7d_click", "1d_click", "28d_click")


def is_action_list(cell: str) -> bool:
    """Return whether `cell` is a list with at least one action."""
    return cell.startswith("[") and bool(_ACTION_TYPE.search(cell))


# Several fields are read from the same cell, one after another.
@lru_cache(maxsize=16)
def parse_action_list(cell: str) -> dict[str, str]:
    """Return the value of each action type in `cell`, summed over its destinations."""
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for entry in _ENTRY.findall(cell):
        if action_type := _ACTION_TYPE.search(entry):
            totals[action_type[1]] += _get_default_window_value(entry)
    return {action_type: f"{total:f}" for action_type, total in totals.items()}


def _get_default_window_value(entry: str) -> Decimal:
    # An entry of `results` has one nested value for each attribution window.
    default_entry = next((inner for inner in _INNER_ENTRY.findall(entry) if "default" in inner), "")
    pairs = _COUNT.findall(default_entry or entry)
    counts = {key: Decimal(count) for key, count in reversed(pairs)}
    click_count = next((counts[window] for window in _CLICK_WINDOWS if window in counts), Decimal())
    return counts.get("value", click_count + counts.get("1d_view", 0))
