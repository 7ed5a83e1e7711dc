"""The `fields` seed: the role and type of each field of the plain format."""

from collections.abc import Iterable
from typing import Any


class FieldRegistry:
    """Field names grouped by role and type, from the seed's `rows` in position order."""

    def __init__(self, rows: Iterable[dict[str, Any]]) -> None:
        definitions = list(rows)

        def select_names(column: str, value: str) -> tuple[str, ...]:
            return tuple(row["field"] for row in definitions if row[column] == value)

        self.identity = (*select_names("role", "identity"), "preview_link")
        self.metrics = select_names("role", "result")
        self.event_counts = select_names("role", "event_count")
        self.conversions = ("conversions", *self.event_counts)
        self.counts = select_names("type", "count")
        self.money = select_names("type", "money")
        self.decimals = (*self.money, *select_names("type", "amount"))
        self.numbers = (*self.counts, *self.decimals)
        self.dates = select_names("type", "date")
        # Meta writes a phrase, such as "Using ad set budget", where the other level has the amount.
        self.money_or_text = select_names("type", "money_or_text")
        self.breakdowns = select_names("role", "breakdown")
