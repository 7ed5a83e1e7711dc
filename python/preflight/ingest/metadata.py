"""Detect the properties of a whole sheet: locale, units, currency and period."""

import re
from dataclasses import dataclass
from statistics import median

from babel.numbers import get_currency_precision

from preflight.errors import PreflightError
from preflight.ingest import locale_detection
from preflight.ingest.columns import MULTI_COLUMN_FIELDS, ColumnSelection
from preflight.ingest.currencies import find_amount_currencies
from preflight.ingest.fields import FieldRegistry
from preflight.ingest.grain import detect_date_granularity
from preflight.ingest.headers import FileSource, normalize_header
from preflight.ingest.metric_columns import HEADER_NAMES_HINT
from preflight.ingest.parsing import Locale, is_date
from preflight.ingest.sample import Cell, Sample
from preflight.ingest.titles import parse_report_period, parse_title_currency, parse_total_budget

# Powers of ten, by the unit in a header's detail
_UNIT_EXPONENTS = {"micros": -6, "cents": -2}
# An API's micros are integers. A connector that converts them under the same header has decimals.
_INTEGER_UNIT_EXPONENTS = {"integer_micros": -6, "integer_cents": -2}
# Above this CPM, integer spend in a currency with cents may be in millionths.
_SUSPECT_CPM = 500_000
# Unread columns are searched for evidence of the locale in this many rows.
_LOCALE_EVIDENCE_ROW_COUNT = 2_000


@dataclass(frozen=True, kw_only=True)
class SheetMetadata:
    """The columns of `base_sheets` that are detected from a sheet's content."""

    blank_is_zero: bool
    # From the text above the header
    report_start: str | None
    report_end: str | None
    total_budget: str | None
    # "week" or "month" where the date column is not daily
    date_granularity: str | None
    breakdown_headers: list[str]
    currency: str | None
    click_column: str | None
    click_kind: str | None
    conversion_event: str | None
    retention_is_partial: bool
    retention_is_rate: bool


@dataclass(frozen=True, kw_only=True)
class MetadataDetector:
    """Detects one sheet's metadata from its `title` (the text above `header`) and `sample`."""

    title: str
    header: list[str]
    sample: Sample
    delimiter: str | None
    source: FileSource
    columns: ColumnSelection
    fields: FieldRegistry

    def get_money_indexes(self) -> list[int]:
        """Return the indexes of the columns whose cells may include a currency."""
        return self.columns.get_indexes(*self.fields.money, "monthly_budget", "value")

    def detect_amount_currencies(self) -> set[str]:
        """Return the currencies written in the sample's amounts and in a plan's total budget."""
        amounts = self.sample.get_distinct_texts(self.get_money_indexes())
        return find_amount_currencies([self._parse_total_budget() or "", *amounts])

    def detect_metadata(self, locale: Locale, currencies: set[str]) -> SheetMetadata:
        """Return the metadata, given the sheet's `locale` and the amounts' `currencies`."""
        report_start, report_end = parse_report_period(self.title)
        retention_headers = list(map(normalize_header, self._get_headers("retained")))
        date_granularity = self.columns.get_detail("date")
        if self.source.shape == "results" and not self.source.is_public:
            date_granularity = detect_date_granularity(
                self.title, self.sample, self.columns, locale
            )
        return SheetMetadata(
            blank_is_zero=self.source.platform is not None or bool(self.columns.action_types),
            report_start=locale.normalize_date(report_start or ""),
            report_end=locale.normalize_date(report_end or ""),
            total_budget=locale.normalize_number(self._parse_total_budget() or ""),
            date_granularity=date_granularity,
            breakdown_headers=sorted(map(normalize_header, self._get_headers("breakdown"))),
            currency=self._detect_currency(currencies),
            click_column=next(iter(self._get_headers("clicks")), None),
            click_kind=self.columns.get_detail("clicks"),
            conversion_event=self.columns.get_detail("conversions"),
            retention_is_partial=any("partial" in header for header in retention_headers),
            retention_is_rate=any(map(_is_retention_rate, retention_headers)),
        )

    def _get_headers(self, field_name: str) -> list[str]:
        return [self.header[index] for index in self.columns.get_indexes(field_name)]

    def _parse_total_budget(self) -> str | None:
        return parse_total_budget(self.title) if self.source.shape == "plans" else None

    def _detect_currency(self, amount_currencies: set[str]) -> str | None:
        for index in self.get_money_indexes():
            if header_currency := self.columns.mappings[index].currency:
                return header_currency
        if self.source.currency:
            return self.source.currency
        if len(amount_currencies) == 1 and "currency" not in self.columns.indexes:
            return next(iter(amount_currencies))
        return parse_title_currency(self.title)

    def detect_locale(self, settings: dict[str, str]) -> Locale:
        """Return the sheet's locale. It is an error if it is ambiguous, even with `settings`."""
        title_dates = [Cell(1, text) for text in parse_report_period(self.title) if text]
        sample, columns = self.sample, self.columns
        date_indexes = columns.get_indexes(*self.fields.dates)
        decimal_indexes = columns.get_indexes(*self.fields.decimals, *MULTI_COLUMN_FIELDS)
        if any(re.match(r"\d\d?[/.-]\d", text) for text in sample.get_distinct_texts(date_indexes)):
            sample.extend_until(date_indexes, _implies_date_order)
        if self.delimiter not in (None, ","):
            sample.extend_until(decimal_indexes, _implies_decimal_mark)
        if setting_values := sample.get_distinct_cells(columns.get_indexes("value")):
            return _detect_settings_locale(setting_values, self.delimiter)

        all_texts = {
            text for _, cells in sample.rows[:_LOCALE_EVIDENCE_ROW_COUNT] for text in cells
        }
        all_texts.update(cell.text for cell in title_dates)
        has_decimal_comma = locale_detection.detect_decimal_comma(
            counts=sample.get_distinct_cells(columns.get_indexes(*self.fields.counts)),
            decimals=sample.get_distinct_cells(decimal_indexes),
            other_texts=all_texts,
            delimiter=self.delimiter,
            setting=settings.get("decimal_mark"),
        )
        is_day_first = locale_detection.detect_day_first(
            dates=sample.get_distinct_cells(date_indexes) or title_dates,
            other_texts=all_texts,
            setting=settings.get("date_order"),
        )
        return Locale(has_decimal_comma, is_day_first)

    def detect_exponents(self, currencies: set[str]) -> dict[str, int]:
        """Return the power of ten for the unit of spend and of revenue.

        Raises:
            PreflightError: If spend may be in millionths, and nothing in the sheet says.
        """
        exponents = {}
        for name in ("spend", "revenue"):
            unit = (self.columns.get_detail(name) or "").lower()
            exponents[name] = _UNIT_EXPONENTS.get(unit, 0)
            if unit in _INTEGER_UNIT_EXPONENTS and self._has_only_integers(name):
                exponents[name] = _INTEGER_UNIT_EXPONENTS[unit]
        if not self.columns.get_detail("spend") and not self.source.platform:
            self._check_spend_unit(currencies)
        return exponents

    def _has_only_integers(self, field_name: str) -> bool:
        amounts = self.sample.get_distinct_texts(self.columns.get_indexes(field_name))
        return all(re.fullmatch(r"\d+(\.0)?", amount) for amount in amounts)

    def _check_spend_unit(self, amount_currencies: set[str]) -> None:
        indexes = self.columns.get_indexes("spend", "impressions")
        if len(indexes) != 2 or not self._has_only_integers("spend"):
            return
        currencies = self.sample.get_distinct_texts(self.columns.get_indexes("currency"))
        currencies.append(self._detect_currency(amount_currencies) or "")
        if any(get_currency_precision(currency) == 0 for currency in currencies):
            return
        cpms = [
            1000 * float(spend) / float(impressions)
            for spend, impressions in zip(*map(self.sample.get_column, indexes), strict=True)
            if spend and impressions.isdecimal() and float(impressions) > 0
        ]
        if cpms and median(cpms) > _SUSPECT_CPM:
            [header] = self._get_headers("spend")
            raise PreflightError(
                f'"{header}" has only integers, and gives a median CPM of {median(cpms):,.0f}. In '
                f'{HEADER_NAMES_HINT}, add the line "{header}",spend,micros if it is in '
                f'millionths, or else "{header}",spend,units.'
            )


def _implies_date_order(text: str) -> bool:
    return locale_detection.infer_date_order(text) in ("day_first", "month_first")


def _implies_decimal_mark(text: str) -> bool:
    return locale_detection.infer_decimal_mark(text) in (",", ".")


def _detect_settings_locale(values: list[Cell], delimiter: str | None) -> Locale:
    """Detect the locale of a settings file, whose numbers never have a thousands separator."""
    has_comma_number = any(re.fullmatch(r"\d+,\d+ ?%?", cell.text) for cell in values)
    dates = [cell for cell in values if is_date(cell.text)]
    date_orders = (cell.text for cell in values if re.match("(?i)(day|month).first", cell.text))
    return Locale(
        has_decimal_comma=has_comma_number and delimiter != ",",
        is_day_first=locale_detection.detect_day_first(dates, [], next(date_orders, None)),
    )


def _is_retention_rate(normalized_header: str) -> bool:
    # AppsFlyer's "Retention Day 1" counts users.
    if "users" in normalized_header or normalized_header.startswith("retentionday"):
        return False
    return any(word in normalized_header for word in ("rate", "pct", "retention"))
