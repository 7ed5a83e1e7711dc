"""Detect what one row of a report covers: its period, and the dimensions that split it."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import date

from preflight.errors import PreflightError
from preflight.ingest.columns import ColumnSelection, Method
from preflight.ingest.currencies import parse_currency
from preflight.ingest.headers import ColumnMapping, HeaderRegistry
from preflight.ingest.metric_columns import HEADER_NAMES_HINT
from preflight.ingest.parsing import Locale, get_range_end, is_date
from preflight.ingest.sample import Sample

_INSPECTED_VALUE_COUNT = 200
# Meta's result indicators are the same in every language.
_RESULT_INDICATOR = re.compile(r"(\w*actions|conversions):[\w.]+|reach|video_\w+_actions")
_TIME_OF_DAY = re.compile(r"\d+:\d\d")
# Microsoft writes the aggregation in the title, and each period's first day in the rows.
_TITLE_GRANULARITY = re.compile(r"(?i)aggregation: (week|month)ly")
_MIN_WEEK_COUNT = 3


@dataclass
class DimensionResolver:
    """Accounts for a report's unmapped columns of dates and text by their values."""

    header: list[str]
    sample: Sample
    registry: HeaderRegistry
    selection: ColumnSelection

    def resolve_labels(self) -> None:
        """Map the date, the currency and the result type if the headers did not.

        Raises:
            PreflightError: If several different columns could be the date.
        """
        if not self.selection.get_indexes("date", "period_start"):
            self._resolve_date()
        self._resolve_date_ranges()
        for index, values in self._get_unknown_values().items():
            if all(value.isupper() and parse_currency(value) == value for value in values):
                self._add_missing_column("currency", index)
            elif any(map(_RESULT_INDICATOR.fullmatch, values)):
                self._add_missing_column("result_type", index)

    def resolve_breakdowns(self) -> None:
        """Read as `breakdown` each unmapped dimension that splits an ad's period into rows."""
        selection, fields = self.selection, self.registry.fields
        for index in selection.get_indexes("date", "period_start")[:1]:
            times = {tuple(_TIME_OF_DAY.findall(cell)[:1]) for cell in self._get_values(index)}
            # Midnight takes two values in UTC where the clocks change.
            if len(times) > 2 or (len(times) > 1 and "hour" in self.header[index].lower()):
                selection.indexes.setdefault("hour", [index])
        # Without ids, equal names may be different ads, and an attribute that tells them apart may
        # change between downloads. Their rows add up within a file in any case.
        has_ids = bool(selection.get_indexes("ad_id", "synced_at"))
        groups = self._group_duplicate_rows(*fields.breakdowns, "date", "period_start")
        for index, method in list(selection.methods.items()):
            if index in selection.mappings or method in (Method.DERIVED, Method.EMPTY):
                continue
            text = self.header[index]
            kinds = self.registry.find_kinds(text)
            is_dimension = self._may_be_dimension(index, kinds) and self._varies(index, groups)
            if not self._get_values(index):
                selection.methods[index] = Method.EMPTY
            elif "dimension" in kinds or (is_dimension and has_ids):
                selection.add_column(index, ColumnMapping("breakdown"), Method.VALUES)
            elif is_dimension and "ad_name" not in selection.indexes:
                selection.warnings.append(
                    f'Rows that differ only in "{text}" are added up. If it names the ad, map it '
                    "to ad_name in header_names.csv."
                )

    def _may_be_dimension(self, index: int, kinds: set[str]) -> bool:
        # A connector's own columns, such as `_airbyte_raw_id`, differ between syncs of one row.
        if self.header[index][:1] in ("", "_") or "volatile" in kinds:
            return False
        return "identifier" in kinds or not any(
            is_date(value) or Locale().normalize_number(value) for value in self._get_values(index)
        )

    def _varies(self, index: int, groups: list[list[int]]) -> bool:
        """Return whether the column at `index` has several values within one of `groups`."""
        cells = self.sample.get_column(index)
        return any(len({cells[row_index] for row_index in group}) > 1 for group in groups)

    def _group_duplicate_rows(self, *field_names: str) -> list[list[int]]:
        """Return the indexes of the rows that share their ad and `field_names`, in groups."""
        key_indexes = self.selection.get_indexes(
            *self.registry.fields.identity,
            "account",
            "account_id",
            "headline",
            "body",
            *field_names,
        )
        groups = defaultdict(list)
        keys = zip(*map(self.sample.get_column, key_indexes), strict=True)
        for row_index, key in enumerate(keys):
            groups[key].append(row_index)
        return [group for key, group in groups.items() if any(key) and len(group) > 1]

    def _resolve_date(self) -> None:
        indexes_by_cells = defaultdict(list)
        for index, values in self._get_unknown_values().items():
            if len(list(filter(is_date, values))) > len(values) / 2:
                indexes_by_cells[tuple(self.sample.get_column(index))].append(index)
        # Whatever its header, a column is the date if another repeats it as the day's end, or if
        # an ad's rows differ in it.
        matches = [
            index
            for index, *copies in indexes_by_cells.values()
            if copies or "other_date" not in self.registry.find_kinds(self.header[index])
        ]
        if not matches and indexes_by_cells:
            groups = self._group_duplicate_rows()
            matches = [
                index
                for index, *_ in indexes_by_cells.values()
                if self._varies(index, groups) and not self.header[index].startswith("_")
            ]
        names = [f'"{self.header[index]}"' for index in matches]
        if len(matches) > 1:
            raise PreflightError(
                f"The columns {' and '.join(names[:5])} each hold dates. In {HEADER_NAMES_HINT}, "
                f"add a line such as {names[0]},date for the day of each row, or map two to "
                "period_start and period_end."
            )
        for index in matches:
            self._add_missing_column("date", index)

    def _resolve_date_ranges(self) -> None:
        indexes = self.selection.indexes
        for index in self.selection.get_indexes("date"):
            if any(get_range_end(value) != value for value in self._get_values(index)):
                indexes["period_start"] = indexes["period_end"] = indexes.pop("date")

    def _add_missing_column(self, name: str, index: int) -> None:
        if name not in self.selection.indexes:
            self.selection.add_column(index, ColumnMapping(name), Method.VALUES)
            self.selection.warnings.append(f'"{self.header[index]}" is read as {name}.')

    def _get_values(self, index: int) -> list[str]:
        distinct_values = dict.fromkeys(filter(None, self.sample.get_column(index)))
        return list(distinct_values)[:_INSPECTED_VALUE_COUNT]

    def _get_unknown_values(self) -> dict[int, list[str]]:
        return {
            index: values
            for index, method in self.selection.methods.items()
            if method is Method.UNKNOWN and (values := self._get_values(index))
        }


def detect_date_granularity(
    title: str, sample: Sample, selection: ColumnSelection, locale: Locale
) -> str | None:
    """Return "week" or "month" if each date in `sample` starts such a period, or else None."""
    indexes = selection.get_indexes("date")
    if not indexes:
        return None
    if granularity := selection.get_detail("date"):
        return granularity
    if match := _TITLE_GRANULARITY.search(title):
        return match[1].lower()

    def parse_days(texts: list[str]) -> set[date]:
        return {date.fromisoformat(day) for day in map(locale.normalize_date, texts) if day}

    days = parse_days(sample.get_distinct_texts(indexes))
    if not _infer_granularity(days):
        return None
    sample.extend_until(indexes, lambda text: not _infer_granularity(days | parse_days([text])))
    return _infer_granularity(parse_days(sample.get_distinct_texts(indexes)))


def _infer_granularity(days: set[date]) -> str | None:
    if len(days) > 1 and all(day.day == 1 for day in days):
        return "month"
    if len(days) >= _MIN_WEEK_COUNT and len({day.weekday() for day in days}) == 1:
        return "week"
    return None
