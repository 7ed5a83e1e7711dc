"""Map headers to fields, and identify a sheet's source from its headers."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

from preflight.ingest.currencies import split_currency
from preflight.ingest.fields import FieldRegistry

TAG_PREFIX = "tag_"
IGNORED_FIELD = "ignored"
# The scope and preference of the user's header_names.csv, which override the seed's
USER_SCOPE = "user"
USER_PREFERENCE = -1

_API_PREFIXES = re.compile(
    r"^((metrics|segments|dimensions|customer(?=.curr))[._]|(data|_airbyte_data|\w*stats?)\.)+"
)
_NUMBERED_HEADER = re.compile(r"(?P<stem>\D+)\d{1,2}")
_RETENTION_HEADER = re.compile(
    r"(?P<prefix>\D*?)"
    r"(?:(?:day|d)(?P<trailing_day>\d{1,3})|(?P<leading_day>\d{1,3})(?:day|d))"
    r"(?P<suffix>\D*)"
)
_RETENTION_WORDS = re.compile(
    r"(?:sessions|unique|active|users|retained|retention|rate|partial|pct)*"
)


@dataclass(frozen=True)
class ColumnMapping:
    """The field that a column holds.

    Attributes:
        field: The field's name.
        detail: A qualifier, whose values for each field are listed in seeds/_seeds.yml.
        preference: Of two columns for one field, the one with the lower value is used.
        currency: The currency named in the header.
    """

    field: str
    detail: str | None = None
    preference: int = 0
    currency: str | None = None


@dataclass(frozen=True)
class FileSource:
    """A row of the `file_sources` seed: a type of export, and the headers that identify it."""

    name: str
    input_type: str
    shape: str
    required_headers: frozenset[str]
    platform: str | None
    label_origin: str | None
    is_public: bool
    currency: str | None
    note: str | None

    @classmethod
    def from_seed_row(cls, row: dict[str, Any]) -> FileSource:
        """Return the source that `row` defines, with its required headers normalized."""
        required_headers = (row["required_headers"] or "").split("|")
        return cls(
            name=row["source"],
            input_type=row["folder"],
            shape=row["shape"],
            required_headers=frozenset(map(normalize_header, required_headers)) - {""},
            platform=row["platform"],
            label_origin=row["label_origin"],
            is_public=row["is_public"],
            currency=row["currency"],
            note=row["note"],
        )


class _ActionMapping(NamedTuple):
    preference: int
    action_type: str
    field: str


@lru_cache(maxsize=20_000)
def normalize_header(header: str) -> str:
    """Return `header` without case, accents, spaces, punctuation or an API's prefix."""
    folded = unicodedata.normalize("NFKD", header[:200].replace("%", "pct")).casefold()
    return "".join(filter(str.isalnum, _API_PREFIXES.sub("", folded.replace("ı", "i"))))


def normalize_column_name(header: str) -> str:
    """Return a user-defined `header` as a safe, lower-case SQL identifier."""
    return "_".join(re.findall(r"[^\W_]+", header[:60].casefold()))


class HeaderRegistry:
    """The seeds `header_names`, `header_patterns` and `file_sources`, and the user's headers."""

    def __init__(
        self,
        header_rows: Iterable[dict[str, Any]],
        pattern_rows: Iterable[dict[str, Any]],
        source_rows: Iterable[dict[str, Any]],
        fields: FieldRegistry,
    ) -> None:
        self.fields = fields
        self.mapped_fields: set[str] = set()
        self._sources = [FileSource.from_seed_row(row) for row in source_rows]
        self._patterns = [(row["kind"], re.compile(row["pattern"])) for row in pattern_rows]
        # Both are keyed by normalized header. The inner key is the scope.
        self._mappings: dict[str, dict[str | None, ColumnMapping]] = defaultdict(dict)
        self._action_mappings: dict[str, list[_ActionMapping]] = defaultdict(list)
        for metric in fields.metrics:
            self.add_mapping(metric, ColumnMapping(metric))
        for row in header_rows:
            mapping = ColumnMapping(row["field"], row["detail"], row["preference"])
            self.add_mapping(row["header"], mapping, scope=row["only_in"])

    def add_mapping(self, header: str, mapping: ColumnMapping, scope: str | None = None) -> None:
        """Register `mapping` for `header`. `scope` limits it to one source or input type."""
        self._mappings[normalize_header(header)][scope] = mapping
        self.mapped_fields.add(mapping.field)
        column, _, action_type = header.partition(":")
        if action_type and column in ("actions", "action_values"):
            self._action_mappings[normalize_header(column)].append(
                _ActionMapping(mapping.preference, action_type, mapping.field)
            )

    def get_action_types(self, header: str) -> dict[str, list[str]]:
        """Return each field's action types in the action list `header`, preferred first."""
        action_types: dict[str, list[str]] = {}
        for mapping in sorted(self._action_mappings.get(normalize_header(header), [])):
            action_types.setdefault(mapping.field, []).append(mapping.action_type)
        return action_types

    def find_kinds(self, header: str) -> set[str]:
        """Return each `kind` of the `header_patterns` seed that `header` matches."""
        words = _normalize_words(header)
        return {kind for kind, pattern in self._patterns if pattern.search(words)}

    def count_known_headers(self, cells: list[str]) -> int:
        """Return how many distinct `cells` are a known header in any scope."""
        return sum(
            1
            for cell in set(cells)
            if cell and (self.find_mapping(cell) or normalize_header(cell) in self._mappings)
        )

    def find_source(self, input_type: str, headers: list[str]) -> FileSource:
        """Return the first source for `input_type` whose required headers are all in `headers`."""
        without_currency = [split_currency(header)[0] for header in headers]
        present_headers = set(map(normalize_header, headers + without_currency))
        for source in self._sources:
            if source.input_type == input_type and source.required_headers <= present_headers:
                return source
        raise ValueError(f"The file_sources seed has no default source for {input_type!r}.")

    def find_mapping(self, header: str, scopes: Sequence[str] = ()) -> ColumnMapping | None:
        """Return the mapping for `header`. One in `scopes` overrides one without a scope."""
        stem, currency = split_currency(header)
        if mapping := self._get_listed_mapping(header, scopes):
            return replace(mapping, currency=currency)
        mapping = self._get_listed_mapping(stem, scopes)
        # "Conversions (ALL)" is not in Albanian lek, and is not the plain conversions column.
        if mapping and (currency != "ALL" or mapping.field in self.fields.money):
            return replace(mapping, currency=currency)
        if (column_name := normalize_column_name(header)).startswith(TAG_PREFIX):
            return ColumnMapping(column_name)
        return self._match_numbered_copy(header, scopes) or _match_retention_day(header)

    def _get_listed_mapping(self, header: str, scopes: Sequence[str]) -> ColumnMapping | None:
        mappings = self._mappings.get(normalize_header(header), {})
        for scope in (USER_SCOPE, *scopes, None):
            if scope in mappings:
                return mappings[scope]
        return None

    def _match_numbered_copy(self, header: str, scopes: Sequence[str]) -> ColumnMapping | None:
        """Match a header such as "Headline 2"."""
        match = _NUMBERED_HEADER.fullmatch(normalize_header(header))
        mapping = self._get_listed_mapping(match["stem"], scopes) if match else None
        if mapping and mapping.field in ("headline", "body"):
            return ColumnMapping(mapping.field, "numbered", mapping.preference)
        return None


def _normalize_words(header: str) -> str:
    """Return `header` as space-separated lower-case words without accents, splitting camelCase."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header[:200])
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced))
    folded = unicodedata.normalize("NFC", unaccented).casefold().replace("ı", "i")
    # Thai vowel marks are not word characters.
    return " ".join(re.findall(r"(?:[^\W_]|[\u0e31-\u0e4e])+|[/%]", folded))


def _match_retention_day(header: str) -> ColumnMapping | None:
    """Match a header such as "d7_retention". A column that counts users is preferred."""
    match = _RETENTION_HEADER.fullmatch(normalize_header(header))
    if not match or not _RETENTION_WORDS.fullmatch(match["prefix"] + match["suffix"]):
        return None
    day = int(match["trailing_day"] or match["leading_day"])
    return ColumnMapping("retained", str(day), preference=0 if "users" in match[0] else 1)
