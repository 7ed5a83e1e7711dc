"""Identify and check a report's metric columns by its own ratios, such as CPC and CTR."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import permutations, product

from preflight.errors import PreflightError
from preflight.ingest.columns import ColumnSelection, Method, is_nonzero
from preflight.ingest.currencies import split_currency
from preflight.ingest.headers import ColumnMapping, HeaderRegistry
from preflight.ingest.locale_detection import infer_decimal_mark
from preflight.ingest.parsing import Locale, is_date
from preflight.ingest.ratios import RATIOS, NumberColumn, Ratio
from preflight.ingest.sample import Sample

# A report that lacks one of these must have no unknown numeric column.
CORE_FIELDS = ("impressions", "clicks", "spend", "conversions")
HEADER_NAMES_HINT = "header_names.csv in the data directory, under the headers header,field,detail"
_MAX_ROW_COUNT = 300
_MAX_LISTED_COLUMNS = 30
# Beyond this many columns, the search for unnamed ratios would take seconds.
_MAX_OPERAND_COUNT = 60
_MICROS = 1e6
_CENTS = 100


@dataclass
class MetricResolver:
    """Accounts for each numeric column of a report that no header maps, in `selection`."""

    header: list[str]
    sample: Sample
    registry: HeaderRegistry
    selection: ColumnSelection
    # Both are keyed by column index. Only unmapped columns have `_kinds`.
    _numbers: dict[int, NumberColumn] = field(default_factory=dict)
    _kinds: dict[int, set[str]] = field(default_factory=dict)

    def resolve_columns(self) -> None:
        """Map the columns that ratios identify, check the mapped ones, and classify the rest.

        Raises:
            PreflightError: If a ratio contradicts a mapping, or one of `CORE_FIELDS` is missing
                while a numeric column is unknown.
        """
        self._kinds = {
            index: self.registry.find_kinds(self.header[index])
            for index, method in self.selection.methods.items()
            if method is Method.UNKNOWN
        }
        if not self._kinds:
            return
        if self._get_missing_fields():
            for index in self._kinds:
                self.sample.extend_until([index], is_nonzero)
        self._parse_numbers()
        self._classify_by_header()
        while self._identify_one_column():
            pass
        self._check_spend()
        self._check_clicks()
        self._classify_remaining_columns()
        self._check_unknown_columns()

    def _parse_numbers(self) -> None:
        rows = self.sample.rows
        # The last rows are those that `extend_until` found.
        sample = Sample([*rows[:: len(rows) // _MAX_ROW_COUNT + 1], *rows[-len(self._kinds) :]])
        columns = [sample.get_column(index) for index in range(len(self.header))]
        marks = Counter(infer_decimal_mark(cell) for cells in columns for cell in set(cells))
        locale = Locale(has_decimal_comma=marks[","] > marks["."])
        for index, cells in enumerate(columns):
            if index in self._kinds and not any(cells):
                cells = list(filter(None, self.sample.get_column(index)))[:1] * len(cells)
            if not any(map(is_date, cells[:5])) and (
                column := NumberColumn.from_cells(cells, locale)
            ):
                self._numbers[index] = column

    def _classify_by_header(self) -> None:
        for index in self._get_unknown_indexes():
            kinds, column = self._kinds[index], self._numbers[index]
            if column.is_percentage or kinds & {*RATIOS, "derived"}:
                self.selection.methods[index] = Method.DERIVED
            elif not any(map(is_nonzero, self.sample.get_column(index))):
                self.selection.methods[index] = Method.EMPTY
            elif "identifier" in kinds or self._is_row_number(index):
                self.selection.methods[index] = Method.IRRELEVANT

    def _is_row_number(self, index: int) -> bool:
        """Return whether the first column is an unnamed row number, as pandas writes."""
        return index == 0 and bool(re.fullmatch(r"(?i)|#|unnamed: 0|x|no\.?", self.header[0]))

    def _identify_one_column(self) -> bool:
        """Map a missing field if the ratios leave exactly one column for it."""
        for name in (*self._get_missing_fields(), "revenue"):
            if self._get_index(name) is not None:
                continue
            # Of identical columns, the first is used.
            matches = {
                self._numbers[index].values: (index, ratio_index)
                for index, ratio_index in sorted(self._find_matches(name), reverse=True)
            }
            if len(matches) != 1:
                continue
            [(index, ratio_index)] = matches.values()
            text = self.header[index]
            if name == "conversions" and "result_type" in self.selection.indexes:
                name = "results"
            detail = "micros" if "micros" in self._kinds[index] else None
            mapping = ColumnMapping(name, detail, currency=split_currency(text)[1])
            self.selection.add_column(index, mapping, Method.ARITHMETIC)
            self.selection.methods[ratio_index] = Method.DERIVED
            self.selection.warnings.append(
                f'"{text}" is read as {name}, as "{self.header[ratio_index]}" confirms.'
            )
            return True
        return False

    def _find_matches(self, name: str) -> Iterator[tuple[int, int]]:
        """Yield each unknown column that may be the field `name`, with the ratio that says so."""
        unknown_indexes = self._get_unknown_indexes()
        for kind, ratio in RATIOS.items():
            if name not in (ratio.numerator, ratio.denominator):
                continue
            partner = ratio.denominator if name == ratio.numerator else ratio.numerator
            partner_index = self._get_index(partner)
            partner_indexes = unknown_indexes if partner_index is None else [partner_index]
            for index, ratio_index in product(unknown_indexes, self._get_ratio_candidates()):
                kinds, ratio_kinds = self._kinds[index], self._kinds[ratio_index]
                # A ratio without a known header counts if the column's own header agrees, or if
                # it is a price per thousand impressions, which only spend has.
                is_unnamed_evidence = (
                    partner_index is not None
                    and not ratio_kinds & RATIOS.keys()
                    and (name in kinds or (kind == "cpm" and name == "spend"))
                    and not kinds & {"irrelevant", "revenue"} - {name}
                )
                if index == ratio_index or not (kind in ratio_kinds or is_unnamed_evidence):
                    continue
                for other_index in set(partner_indexes) - {index, ratio_index}:
                    if self._holds(ratio, ratio_index, {name: index, partner: other_index}):
                        yield index, ratio_index

    def _get_ratio_candidates(self) -> list[int]:
        return [index for index in self._kinds if index in self._numbers]

    def _holds(
        self, ratio: Ratio, ratio_index: int, indexes: dict[str, int], factor: float = 1
    ) -> bool:
        """Return whether `ratio` of the columns `indexes`, times `factor`, is at `ratio_index`."""
        operands = [self._numbers.get(indexes[name]) for name in ratio[:2]]
        if operands[0] is None or operands[1] is None:
            return False
        scales = tuple(factor * scale for scale in ratio.scales)
        return self._numbers[ratio_index].is_ratio_of(operands[0], operands[1], scales)

    def _find_price(
        self, kinds: tuple[str, ...], factor: float = 1, **overrides: int
    ) -> str | None:
        """Return the header of a ratio of `kinds` that holds with the columns `overrides`."""
        for kind, ratio_index in product(kinds, self._get_ratio_candidates()):
            ratio = RATIOS[kind]
            mapped = {name: self._get_index(name) for name in ratio[:2]}
            indexes = {name: index for name, index in mapped.items() if index is not None}
            if (
                kind in self._kinds[ratio_index]
                and len(indexes) == 2
                and self._holds(ratio, ratio_index, indexes | overrides, factor)
            ):
                return self.header[ratio_index]
        return None

    def _check_spend(self) -> None:
        prices = ("cpm", "cpc", "cpa")
        index = self._get_index("spend")
        if (
            index is None
            or self.selection.methods[index] is Method.USER
            or self._find_price(prices)
        ):
            return
        mappings, text = self.selection.mappings, self.header[index]
        if self._find_price(prices, 1 / _MICROS):
            mappings[index] = replace(mappings[index], detail="micros")
        elif self._find_price(prices, _MICROS):
            mappings[index] = replace(mappings[index], detail="units")
        elif price := self._find_price(prices, 1 / _CENTS):
            raise PreflightError(
                f'"{text}" is 100 times what "{price}" implies. In {HEADER_NAMES_HINT}, add the '
                f'line "{text}",spend,cents if it is in cents, or else "{text}",spend,units.'
            )
        else:
            other_indexes = [*self._get_unknown_indexes(), *self.selection.get_indexes("revenue")]
            self._check_alternatives("spend", prices, other_indexes)

    def _check_clicks(self) -> None:
        """Link clicks are exempt, since a report's CPC may be that of all clicks."""
        index = self._get_index("clicks")
        if (
            index is not None
            and self.selection.methods[index] is Method.HEADER
            and not self.selection.get_detail("clicks")
            and not self._find_price(("cpc", "ctr"))
        ):
            self._check_alternatives("clicks", ("cpc",), self._get_unknown_indexes())

    def _check_alternatives(self, name: str, kinds: tuple[str, ...], indexes: list[int]) -> None:
        text = self.header[self.selection.indexes[name][0]]
        for index in indexes:
            if price := self._find_price(kinds, 1, **{name: index}):
                raise PreflightError(
                    f'"{price}" is computed from "{self.header[index]}", and not from "{text}". '
                    f"In {HEADER_NAMES_HINT}, add the line for the one that is {name}: "
                    f'"{self.header[index]}",{name} or "{text}",{name}.'
                )

    def _classify_remaining_columns(self) -> None:
        missing_fields = set(self._get_missing_fields())
        operands = [
            column
            for index, column in self._numbers.items()
            if self.selection.methods[index] is not Method.DERIVED
        ][:_MAX_OPERAND_COUNT]
        for index in self._get_unknown_indexes():
            kinds, column = self._kinds[index], self._numbers[index]
            if kinds & missing_fields:
                continue
            # A variant of a mapped field, such as unique clicks, is not a missing one.
            if kinds & {"irrelevant", "dimension", *CORE_FIELDS}:
                self.selection.methods[index] = Method.IRRELEVANT
            elif missing_fields and self._is_unnamed_ratio(column, operands):
                self.selection.methods[index] = Method.DERIVED

    def _is_unnamed_ratio(self, column: NumberColumn, operands: list[NumberColumn]) -> bool:
        """Spend over CPC is clicks too, so a ratio must have a fraction and a mapped divisor."""
        mapped_indexes = self.selection.get_indexes(*self.registry.fields.numbers)
        divisors = [self._numbers[index] for index in mapped_indexes if index in self._numbers]
        return any(value % 1 > 0 for value in column.values) and any(
            column.is_ratio_of(numerator, denominator, (1, 100, 1000))
            for numerator, denominator in permutations(operands, 2)
            if denominator in divisors and column not in (numerator, denominator)
        )

    def _check_unknown_columns(self) -> None:
        indexes = self._get_unknown_indexes()
        missing_fields = self._get_missing_fields()
        if missing_fields and (questioned := list(filter(self._may_be_missing_field, indexes))):
            raise PreflightError(self._format_question(questioned, missing_fields))
        if indexes and (missing_fields or self._get_index("revenue") is None):
            names = ", ".join(f'"{self.header[index]}"' for index in indexes[:_MAX_LISTED_COLUMNS])
            self.selection.warnings.append(f"Unknown numeric columns are not read: {names}.")

    def _may_be_missing_field(self, index: int) -> bool:
        """Clicks and conversions do not exceed impressions in most rows."""
        impressions_index = self._get_index("impressions")
        if "spend" in self._get_missing_fields() or impressions_index not in self._numbers:
            return True
        pairs = zip(
            self._numbers[index].values, self._numbers[impressions_index].values, strict=True
        )
        exceeds = [value > impressions for value, impressions in pairs if impressions > 0]
        return exceeds.count(True) <= len(exceeds) / 2

    def _format_question(self, indexes: list[int], missing_fields: list[str]) -> str:
        descriptions, similar_lines, other_lines = [], [], []
        for index in indexes[:_MAX_LISTED_COLUMNS]:
            text = '"' + self.header[index].replace('"', '""') + '"'
            cells = dict.fromkeys(filter(is_nonzero, self.sample.get_column(index)))
            descriptions.append(f"{text} ({'; '.join(cell[:20] for cell in list(cells)[:3])})")
            similar_lines += [(text, name) for name in missing_fields if name in self._kinds[index]]
            other_lines.append((text, missing_fields[0]))
        text, name = (similar_lines or other_lines)[0]
        return (
            f"No column is known to be {' or '.join(missing_fields)}, and these numeric columns "
            f"are unknown: {', '.join(descriptions)}. In {HEADER_NAMES_HINT}, add a line that maps "
            f"a column, as in {text},{name}, or that ignores it, as in {text},ignored."
        )

    def _get_index(self, name: str) -> int | None:
        names = self.registry.fields.conversions if name == "conversions" else (name,)
        return next(iter(self.selection.get_indexes(*names)), None)

    def _get_missing_fields(self) -> list[str]:
        return [name for name in CORE_FIELDS if self._get_index(name) is None]

    def _get_unknown_indexes(self) -> list[int]:
        methods = self.selection.methods
        return [index for index in self._numbers if methods[index] is Method.UNKNOWN]
