"""Detect a sheet's layout from a sample of its rows: header, source, columns and metadata."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from preflight.errors import PreflightError
from preflight.ingest.columns import NAME_FIELD_BY_ID_FIELD, ColumnSelection, Method, select_columns
from preflight.ingest.fields import FieldRegistry
from preflight.ingest.grain import DimensionResolver
from preflight.ingest.headers import FileSource, HeaderRegistry
from preflight.ingest.metadata import MetadataDetector, SheetMetadata
from preflight.ingest.metric_columns import MetricResolver
from preflight.ingest.parsing import Locale
from preflight.ingest.row_classifier import ClassifiedRow, RowClassifier
from preflight.ingest.sample import Sample
from preflight.ingest.sheets import HEADER_SEARCH_ROW_COUNT, Row
from preflight.ingest.stacked_tables import check_rows_above_header, check_rows_below_header

_AD_FIELDS = ("ad_id", "ad_name")
_IDENTITY_FIELDS = (*NAME_FIELD_BY_ID_FIELD, *NAME_FIELD_BY_ID_FIELD.values(), "preview_link")
# For each shape, the description of each requirement and the fields of which one must be present
_REQUIRED_FIELDS: dict[str, dict[str, tuple[str, ...]]] = {
    "results": {
        "impressions or spend": ("impressions", "spend"),
        "an ad, ad set or campaign id or name": _IDENTITY_FIELDS,
    },
    "cohorts": {
        "retention by day, such as d1_retention": ("retained", "install_quality"),
        "an ad, ad set or campaign, without which it says nothing about any ad": _IDENTITY_FIELDS,
    },
    "creatives": {
        "an ad id or name, a theme, or copy": (*_AD_FIELDS, "theme", "headline", "body"),
    },
    "candidates": {"ad_id or ad_name": _AD_FIELDS},
    "plans": {"budget": ("budget", "monthly_budget")},
    "calendar": {"event": ("event",), "start_date": ("period_start", "date")},
    "sales": {"date": ("date",), "orders or revenue": ("orders", "revenue")},
    "settings": {"setting": ("setting",), "value": ("value",)},
    "header_names": {"header": ("header",), "field": ("field",)},
}
_HANDWRITTEN_SHAPES = ("plans", "candidates", "settings")
_CRITEO_FEATURES = [
    *(f"I{number}" for number in range(1, 14)),
    *(f"C{number}" for number in range(1, 27)),
]
# For files without a header row, by input type and column count
_DEFAULT_HEADERS = {
    ("click_logs", 40): ["click", *_CRITEO_FEATURES],
    ("click_logs", 39): _CRITEO_FEATURES,
    ("settings", 2): ["setting", "value"],
}
_MAX_LISTED_HEADERS = 40


class HeaderNotFoundError(PreflightError):
    """No row of a sheet is a header. The sheet is skipped if its workbook has a table."""


class ColumnError(PreflightError):
    """A sheet's columns cannot be used. `columns` has their rows of `ingest_columns`."""

    def __init__(self, message: str, columns: list[dict[str, str | int | None]]) -> None:
        super().__init__(message)
        self.columns = columns


@dataclass(frozen=True, kw_only=True)
class Layout:
    """How to read one sheet.

    Attributes:
        header_line: The line of the header, or 0 if the file has no header row.
        exponents: By field, the power of ten that converts micros or cents to currency units.
        money_indexes: The columns whose cells may include a currency.
        amount_currencies: The currencies written in the sampled amounts.
    """

    source: FileSource
    header_line: int
    header: list[str]
    columns: ColumnSelection
    registry: HeaderRegistry
    classifier: RowClassifier
    locale: Locale
    exponents: dict[str, int]
    metadata: SheetMetadata
    money_indexes: list[int]
    amount_currencies: set[str]

    @property
    def fields(self) -> FieldRegistry:
        """The field definitions."""
        return self.registry.fields

    @property
    def has_row_currencies(self) -> bool:
        """Whether each row takes its currency from its own amounts."""
        if self.source.shape in _HANDWRITTEN_SHAPES:
            return bool(self.amount_currencies)
        return len(self.amount_currencies) > 1

    def classify_body(self, rows: Iterable[Row]) -> Iterator[ClassifiedRow]:
        """Yield those of `rows` that are below the header, each with its status."""
        body: Iterable[Row] = ((line, cells) for line, cells in rows if line > self.header_line)
        if self.source.shape == "results":
            header_row = (self.header_line, self.header)
            number_indexes = self.columns.get_indexes(*self.fields.numbers)
            body = check_rows_below_header(body, header_row, number_indexes, self.registry)
        return self.classifier.classify_rows(body)


def detect_layout(
    sample: Sample,
    delimiter: str | None,
    input_type: str,
    registry: HeaderRegistry,
    settings: dict[str, str],
) -> Layout:
    """Return the layout of a sheet.

    Args:
        sample: The sheet's first rows, title and header included. It must not be empty.
        delimiter: The delimiter of a text file.
        input_type: The file's input type, such as "history".
        registry: The known headers and sources.
        settings: The user's settings, which resolve an ambiguous locale.

    Raises:
        HeaderNotFoundError: If no row is a header.
        PreflightError: If the sheet is a table that cannot be used.
    """
    header_line, header, body_index = _find_header(sample.rows, input_type, registry)
    title_rows = [row for row in sample.rows[:body_index] if row[0] < header_line]
    body = Sample(sample.rows[body_index:], sample.read_remaining_rows)
    source = registry.find_source(input_type, header)
    if source.shape == "refused":
        raise PreflightError(source.note)
    columns = select_columns(header, body, registry, source)
    try:
        if source.shape == "results" and not source.is_public:
            check_rows_above_header(title_rows, header_line, registry)
            dimension_resolver = DimensionResolver(header, body, registry, columns)
            dimension_resolver.resolve_labels()
            MetricResolver(header, body, registry, columns).resolve_columns()
            dimension_resolver.resolve_breakdowns()
        _check_required_fields(source.shape, header, columns)
    except PreflightError as error:
        raise ColumnError(str(error), columns.describe_columns(header)) from error
    classifier = RowClassifier(
        header,
        identity_indexes=columns.get_indexes(*registry.fields.identity, "id", "setting", "event"),
        metric_index=next(iter(columns.get_indexes("impressions", "spend")), None),
        sample_rows=body.rows,
        is_platform_export=source.platform is not None,
    )
    detector = MetadataDetector(
        title="\n".join(" ".join(filter(None, cells)) for _, cells in title_rows),
        header=header,
        sample=body,
        delimiter=delimiter,
        source=source,
        columns=columns,
        fields=registry.fields,
    )
    amount_currencies = detector.detect_amount_currencies()
    locale = detector.detect_locale(settings)
    return Layout(
        source=source,
        header_line=header_line,
        header=header,
        columns=columns,
        registry=registry,
        classifier=classifier,
        locale=locale,
        exponents=detector.detect_exponents(amount_currencies),
        metadata=detector.detect_metadata(locale, amount_currencies),
        money_indexes=detector.get_money_indexes(),
        amount_currencies=amount_currencies,
    )


def _find_header(
    rows: list[Row], input_type: str, registry: HeaderRegistry
) -> tuple[int, list[str], int]:
    """Return the header's line and cells, and the index in `rows` of the first row below it.

    The header is the first of the rows with the most known names.
    """
    scores = [registry.count_known_headers(cells) for _, cells in rows[:HEADER_SEARCH_ROW_COUNT]]
    _, first_cells = rows[0]
    if input_type == "settings":
        starts_with_data = max(scores) < 2
    else:
        # Criteo's rows start with a count, which no header does.
        starts_with_data = not any(map(str.isalpha, first_cells[0]))
    default_header = _DEFAULT_HEADERS.get((input_type, len(first_cells)))
    if starts_with_data and default_header:
        return 0, default_header, 0
    if max(scores) == 0:
        widest_row = max((cells for _, cells in rows[:10]), key=len)
        raise HeaderNotFoundError(f"No row looks like a header. {_format_header_hint(widest_row)}")
    header_index = scores.index(max(scores))
    line, header = rows[header_index]
    return line, header, header_index + 1


def _check_required_fields(shape: str, header: list[str], columns: ColumnSelection) -> None:
    requirements = _REQUIRED_FIELDS.get(shape, {})
    # A line that names nothing funds every ad, so an unknown column must not be its name.
    if shape == "plans" and any(
        header[index] for index, method in columns.methods.items() if method is Method.UNKNOWN
    ):
        requirements = requirements | {"ad_id, ad_set_id or campaign_id": _IDENTITY_FIELDS}
    for description, field_names in requirements.items():
        if not columns.get_indexes(*field_names):
            raise PreflightError(
                f"The file has no column for {description}. {_format_header_hint(header)}"
            )


def _format_header_hint(header: list[str]) -> str:
    names = [cell[:40] for cell in header if cell]
    if len(names) > _MAX_LISTED_HEADERS:
        names = [*names[:_MAX_LISTED_HEADERS], "..."]
    return (
        f"Found: {', '.join(names)}. Add the column or, if it has another name, map that name in "
        "header_names.csv in the data directory."
    )
