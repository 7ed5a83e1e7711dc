"""Test whether one column of a report, such as CPC, is the ratio of two others."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from preflight.ingest.parsing import Locale

_MIN_MATCHING_SHARE = 0.9
_RELATIVE_TOLERANCE = 1e-3
# The matching rows must agree on this many significant digits in total, to rule out chance.
_MIN_MATCHING_DIGITS = 2.5


class Ratio(NamedTuple):
    """A metric that is `numerator / denominator`, times any of `scales`."""

    numerator: str
    denominator: str
    scales: tuple[float, ...]


# By `kind` in the `header_patterns` seed. A percentage may be written without its sign.
RATIOS = {
    "cpm": Ratio("spend", "impressions", (1000,)),
    "cpc": Ratio("spend", "clicks", (1,)),
    "ctr": Ratio("clicks", "impressions", (1, 100)),
    "cpa": Ratio("spend", "conversions", (1,)),
    "cvr": Ratio("conversions", "clicks", (1, 100)),
    "roas": Ratio("revenue", "spend", (1, 100)),
}


@dataclass(frozen=True)
class NumberColumn:
    """A column's sampled `values`, NaN where there is none, and the unit of their last digit."""

    values: tuple[float, ...]
    resolution: float
    is_percentage: bool

    @classmethod
    def from_cells(cls, cells: list[str], locale: Locale) -> NumberColumn | None:
        """Return the column of `cells`, or None unless most of the non-empty ones are numbers."""
        texts = [locale.normalize_number(cell) if cell else None for cell in cells]
        numbers = list(filter(None, texts))
        if len(numbers) <= len(list(filter(None, cells))) / 2:
            return None
        is_percentage = any(number.endswith("%") for number in numbers)
        decimal_count = max(len(number.rstrip("%").partition(".")[2]) for number in numbers)
        scale = 0.01 if is_percentage else 1
        return cls(
            values=tuple(scale * float(text.rstrip("%")) if text else math.nan for text in texts),
            resolution=scale * 10.0**-decimal_count,
            is_percentage=is_percentage,
        )

    @property
    def rounding_error(self) -> float:
        """The most that an amount was rounded by: half a cent, or 0 in a column of integers."""
        return min(self.resolution, 0.01) / 2 if self.resolution < 1 else 0

    def is_ratio_of(
        self, numerator: NumberColumn, denominator: NumberColumn, scales: tuple[float, ...]
    ) -> bool:
        """Return whether the values are `numerator / denominator` times one of `scales`."""
        return any(self._matches(numerator, denominator, scale) for scale in scales)

    def _matches(self, numerator: NumberColumn, denominator: NumberColumn, scale: float) -> bool:
        digits_by_value = {}
        match_count = mismatch_count = 0
        for actual, dividend, divisor in zip(
            self.values, numerator.values, denominator.values, strict=True
        ):
            if not actual > 0:
                continue
            expected = scale * dividend / divisor if divisor > 0 else math.nan
            tolerance = self.resolution + _RELATIVE_TOLERANCE * actual
            if expected > 0:
                tolerance += expected * numerator.rounding_error / dividend
                tolerance += expected * denominator.rounding_error / divisor
            if abs(actual - expected) <= tolerance:
                match_count += 1
                digits_by_value[dividend, divisor] = max(math.log10(actual / tolerance), 0)
                continue
            mismatch_count += 1
            if mismatch_count > 2 + match_count:
                return False
        return (
            match_count >= _MIN_MATCHING_SHARE * (match_count + mismatch_count)
            and sum(digits_by_value.values()) >= _MIN_MATCHING_DIGITS
        )
