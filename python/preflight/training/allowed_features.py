"""The allowlist of features that are known before launch. No other column reaches a stack."""

from collections.abc import Iterable

from preflight.ensemble.encoding import FeatureConfig
from preflight.scoring.feature_defaults import TIME_COLUMN

CATEGORICAL_FEATURES = (
    "platform",
    "brand",
    "objective",
    "conversion_event",
    "format",
    "theme",
    "cta",
    "language",
    "audience",
    "audience_age",
    "audience_gender",
    "country",
    "placement",
    "bid_strategy",
)
COPY_FLAGS = (
    "copy_length",
    "has_offer",
    "has_price",
    "has_urgency",
    "has_expert",
    "has_question",
    "has_exclamation",
    "has_number",
    "has_emoji",
    "speaks_to_reader",
)
NUMERIC_FEATURES = ("daily_budget", "youngest_age", *COPY_FLAGS)


def get_allowed_features(column_names: Iterable[str]) -> FeatureConfig:
    """Return the standard features, and the user's `tag_` columns among `column_names`."""
    tag_columns = sorted(name for name in column_names if name.startswith("tag_"))
    return FeatureConfig((*CATEGORICAL_FEATURES, *tag_columns), NUMERIC_FEATURES, TIME_COLUMN)
