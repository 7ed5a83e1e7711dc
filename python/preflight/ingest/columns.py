"""Select the column, or columns, from which each field is read."""

import re
from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from preflight.errors import PreflightError
from preflight.ingest import limits
from preflight.ingest.action_lists import is_action_list, parse_action_list
from preflight.ingest.headers import (
    IGNORED_FIELD,
    TAG_PREFIX,
    USER_PREFERENCE,
    ColumnMapping,
    FileSource,
    HeaderRegistry,
    normalize_column_name,
)
from preflight.ingest.parsing import parse_month
from preflight.ingest.sample import Sample

FEATURE_PREFIX = "feature_"
NAME_FIELD_BY_ID_FIELD = {
    "ad_id": "ad_name",
    "ad_set_id": "ad_set_name",
    "campaign_id": "campaign_name",
}
# These have one column for each cohort day or budget month.
MULTI_COLUMN_FIELDS = ("retained", "monthly_budget")
_SALES_FIELDS = ("date", "orders", "revenue", "account", "currency")
_SCIENTIFIC_NOTATION = re.compile(r"\d([.,]\d+)?[eE]\+\d\d")
# A column with one of these details is read together with the preferred column of its field.
_COMPANION_DETAILS = ("numbered", "alternative")


class Method(StrEnum):
    """How a column is accounted for. `ingest_columns.method` documents each value."""

    HEADER = "header"
    USER = "user"
    ARITHMETIC = "arithmetic"
    VALUES = "values"
    SUPERSEDED = "superseded"
    DERIVED = "derived"
    IRRELEVANT = "irrelevant"
    EMPTY = "empty"
    UNKNOWN = "unknown"


def is_nonzero(cell: str) -> bool:
    """Return whether the numeric `cell` has a digit other than 0."""
    return bool(re.search("[1-9]", cell))


@dataclass
class ColumnSelection:
    """The columns of one sheet that are read.

    Attributes:
        indexes: The column indexes of each field.
        mappings: The mapping of each recognized column by index, whether it is read or not.
        methods: How each column is accounted for, by index.
        action_types: For each field that is read from an action list, its action types in order
            of preference. An empty list accepts any action type.
        warnings: Messages for the user about the selection.
    """

    indexes: dict[str, list[int]] = field(default_factory=dict)
    mappings: dict[int, ColumnMapping] = field(default_factory=dict)
    methods: dict[int, Method] = field(default_factory=dict)
    action_types: dict[str, list[str]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def get_indexes(self, *field_names: str) -> list[int]:
        """Return the column indexes of those of `field_names` that the sheet has."""
        return [index for name in field_names for index in self.indexes.get(name, [])]

    def add_column(self, index: int, mapping: ColumnMapping, method: Method) -> None:
        """Read the column at `index`, which no header mapped, as `mapping.field`."""
        self.indexes.setdefault(mapping.field, []).append(index)
        self.mappings[index] = mapping
        self.methods[index] = method

    def describe_columns(self, header: list[str]) -> list[dict[str, str | int | None]]:
        """Return the rows of `ingest_columns` for the sheet with `header`."""
        return [
            {
                "position": index + 1,
                "header": text,
                "field": ", ".join(name for name in self.indexes if index in self.indexes[name])
                or None,
                "method": self.methods[index].value,
            }
            for index, text in enumerate(header)
        ]

    def get_detail(self, field_name: str) -> str | None:
        """Return the `ColumnMapping.detail` of `field_name`, or None if the sheet lacks it."""
        if field_name in self.action_types:
            return "link" if field_name == "clicks" else None
        if field_name not in self.indexes:
            return None
        return self.mappings[self.indexes[field_name][0]].detail


def select_columns(
    header: list[str], sample: Sample, registry: HeaderRegistry, source: FileSource
) -> ColumnSelection:
    """Return the columns to read from a sheet of `source` that has `header` and `sample`.

    Raises:
        PreflightError: If columns conflict, ids were rounded, or there are too many tags.
    """
    return _ColumnSelector(header, sample, registry, source).select_columns()


@dataclass
class _ColumnSelector:
    header: list[str]
    sample: Sample
    registry: HeaderRegistry
    source: FileSource
    selection: ColumnSelection = field(default_factory=ColumnSelection)

    def select_columns(self) -> ColumnSelection:
        self._select_listed_columns()
        self._drop_rounded_ids()
        if self.source.shape == "results":
            self._detect_action_lists_by_content()
            self._detect_action_lists_by_header()
        if self.source.shape in ("candidates", "calendar"):
            self._warn_of_unmapped_columns()
        self.selection.methods = {
            index: self._get_method(index) for index in range(len(self.header))
        }
        custom_fields = [
            name for name in self.selection.indexes if name.startswith((TAG_PREFIX, FEATURE_PREFIX))
        ]
        limits.check_limit("tag or feature columns", len(custom_fields), limits.MAX_FEATURE_COLUMNS)
        return self.selection

    def _get_method(self, index: int) -> Method:
        selection = self.selection
        mapping = selection.mappings.get(index)
        if not mapping:
            return Method.UNKNOWN
        is_users = mapping.preference == USER_PREFERENCE
        if index in selection.get_indexes(*selection.indexes):
            return Method.USER if is_users else Method.HEADER
        if mapping.field == IGNORED_FIELD:
            return Method.USER if is_users else Method.IRRELEVANT
        return Method.SUPERSEDED

    def _select_listed_columns(self) -> None:
        indexes_by_field: dict[str, list[int]] = {}
        for index, text in enumerate(self.header):
            if text and (mapping := self._map_header(text)):
                indexes_by_field.setdefault(mapping.field, []).append(index)
                self.selection.mappings[index] = mapping
        indexes_by_field.pop(IGNORED_FIELD, None)
        if "monthly_budget" in indexes_by_field:
            indexes_by_field.pop("budget", None)
        for name, indexes in indexes_by_field.items():
            self.selection.indexes[name] = self._choose_preferred_columns(name, indexes)
            if name in self.registry.fields.numbers:
                self._check_duplicate_headers(name, indexes)

    def _map_header(self, text: str) -> ColumnMapping | None:
        mapping = self.registry.find_mapping(text, [self.source.name, self.source.input_type])
        if self.source.shape == "click_log":
            if mapping and mapping.field in ("id", "click", IGNORED_FIELD):
                return mapping
            column_name = normalize_column_name(text)
            return ColumnMapping(FEATURE_PREFIX + column_name) if column_name else None
        # A shop's export has customers' names and addresses, which are never read.
        if self.source.shape == "sales" and mapping and mapping.field not in _SALES_FIELDS:
            return ColumnMapping(IGNORED_FIELD)
        if self.source.shape == "plans" and not mapping and (month := parse_month(text)):
            return ColumnMapping("monthly_budget", month)
        return mapping

    def _choose_preferred_columns(self, field_name: str, indexes: list[int]) -> list[int]:
        """Return the preferred non-empty column among `indexes`, and those that go with it."""
        mappings = self.selection.mappings
        ranked = sorted(indexes, key=lambda index: mappings[index].preference)
        has_value = is_nonzero if self._is_zero_empty(field_name, indexes) else bool
        if len(ranked) > 1:
            self.sample.extend_until(ranked[:1], has_value)
        non_empty = (
            index for index in ranked if any(map(has_value, self.sample.get_column(index)))
        )
        best_index = next(non_empty, ranked[0])
        if field_name in MULTI_COLUMN_FIELDS:
            preference = mappings[best_index].preference
            return [index for index in indexes if mappings[index].preference == preference]
        if field_name == "breakdown":
            return indexes
        companions = [index for index in indexes if mappings[index].detail in _COMPANION_DETAILS]
        if field_name in self.registry.fields.numbers and best_index not in companions:
            return [best_index]
        return sorted({best_index, *companions})

    def _is_zero_empty(self, field_name: str, indexes: list[int]) -> bool:
        """Return whether a column of zeros yields to another of `indexes`.

        Platforms write zeros for a kind of purchase that an account does not track, and LinkedIn
        for the landing page clicks of ads that have no such page.
        """
        if field_name == "clicks":
            return any(not self.selection.mappings[index].detail for index in indexes)
        return field_name in ("revenue", *self.registry.fields.event_counts)

    def _check_duplicate_headers(self, field_name: str, indexes: list[int]) -> None:
        selected_index = self.selection.indexes[field_name][0]
        text = self.header[selected_index]
        selected_cells = self.sample.get_column(selected_index)
        duplicates = (
            self.sample.get_column(index) for index in indexes if self.header[index] == text
        )
        if not any(any(cells) and cells != selected_cells for cells in duplicates):
            return
        conflict = f'Two columns are headed "{text}" and their values differ.'
        # Platforms repeat some headers for other attribution models, with the default one first.
        if not self.source.platform or field_name in ("impressions", "clicks", "spend"):
            raise PreflightError(f"{conflict} Remove or rename one.")
        self.selection.warnings.append(f"{conflict} The first is used.")

    def _drop_rounded_ids(self) -> None:
        for id_field, name_field in NAME_FIELD_BY_ID_FIELD.items():
            for index in self.selection.get_indexes(id_field):
                ids = self.sample.get_column(index)
                rounded_id = next(filter(_SCIENTIFIC_NOTATION.fullmatch, ids), None)
                if not rounded_id:
                    continue
                problem = (
                    f'A spreadsheet has rounded the ids under "{self.header[index]}", '
                    f"as in {rounded_id}."
                )
                if name_field not in self.selection.indexes:
                    raise PreflightError(
                        f"{problem} Use the original export, or store ids as text."
                    )
                del self.selection.indexes[id_field]
                self.selection.warnings.append(f"{problem} Names are used instead.")

    def _detect_action_lists_by_content(self) -> None:
        """Read a numeric field whose cells are action lists from its most frequent action type."""
        indexes, action_types = self.selection.indexes, self.selection.action_types
        for name in self.registry.fields.numbers:
            if name not in indexes:
                continue
            cells = filter(is_action_list, self.sample.get_column(indexes[name][0]))
            counts = Counter(action for cell in cells for action in parse_action_list(cell))
            if counts:
                action_types[name] = [max(sorted(counts), key=counts.__getitem__)]
        if "results" in action_types:
            # Each row has one action type, which is its result type.
            action_types |= {"results": [], "result_type": []}
            indexes["result_type"] = indexes["results"]
        if "conversions" in action_types:
            # Meta's list of this name holds trials and custom events, which rank below purchases.
            list_indexes, list_types = indexes.pop("conversions"), action_types.pop("conversions")
            if "results" not in indexes:
                indexes["results"], action_types["results"] = list_indexes, list_types

    def _detect_action_lists_by_header(self) -> None:
        """Read from a column such as `actions` each field that has no better column."""
        selection = self.selection
        for index, text in enumerate(self.header):
            for name, action_types in self.registry.get_action_types(text).items():
                selection.mappings[index] = ColumnMapping(IGNORED_FIELD)
                if name not in selection.indexes or selection.get_detail(name) == "all":
                    selection.indexes[name] = [index]
                    selection.action_types[name] = action_types

    def _warn_of_unmapped_columns(self) -> None:
        """Users write candidate files by hand, so an unknown header may be a typo."""
        mappings = self.selection.mappings
        unmapped = [
            text for index, text in enumerate(self.header) if text and index not in mappings
        ]
        if unmapped:
            self.selection.warnings.append(
                f"Not used: {', '.join(unmapped)}. A custom label must start with {TAG_PREFIX}."
            )
