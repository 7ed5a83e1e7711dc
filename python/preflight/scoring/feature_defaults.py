"""Imputation of missing features from statistics of the training data."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from preflight.arrays import Array, set_column
from preflight.ensemble.encoding import FeatureEncoder

EVENT_COLUMN = "conversion_event"
TIME_COLUMN = "launch_day"
PEER_GROUP_COLUMN = "comparable"
# Every ad has these, so NULL means unreported. Connectors report them only for active ads, so as
# a category of its own NULL would leak which ads failed.
IMPUTED_COLUMNS = ("objective", "bid_strategy")
# The columns that identify an ad's segment. `level_key` is the account and network together.
SEGMENT_COLUMNS = ("account", "campaign_id", "network", "level_key")

# One column's spend-weighted mode, by scope and scope key. Scopes are in order of precedence.
type ScopedModes = dict[str, dict[str, str]]


@dataclass(frozen=True)
class EncoderMetadata:
    """The pretrained encoder that a modality was trained with."""

    encoder_name: str
    # The hash of its weights.
    digest: str
    # Whether any training ad had no content of this modality.
    has_missing_content: bool


@dataclass(frozen=True)
class FeatureDefaults:
    """What a model version keeps of its training data in order to prepare features."""

    # Every category in the training data, including those of constant columns.
    category_encoder: FeatureEncoder
    # By column: the value for a NULL that `modes` does not fill.
    fallback_values: dict[str, str | int | None]
    # For `EVENT_COLUMN` and each of `IMPUTED_COLUMNS`.
    modes: dict[str, ScopedModes]
    # With daily metrics the hierarchical model accounts for time, so the stack sees every ad as
    # launched on the last day.
    is_daily: bool
    median_impressions: float
    # By modality.
    encoder_metadata: dict[str, EncoderMetadata]

    def fill_missing(self, features: pa.Table) -> pa.Table:
        """Return `features` with absent columns added, NULLs imputed, and the peer group."""
        nulls = pa.nulls(features.num_rows, pa.string())
        columns = dict.fromkeys([*self.category_encoder.columns, "origin"], nulls)
        columns.update(zip(features.column_names, features.columns, strict=True))
        for name, modes in self.modes.items():
            columns[name] = impute_modes(columns[name], features, modes)
        if self.is_daily:
            columns[TIME_COLUMN] = pa.nulls(features.num_rows, pa.int32())
        for name, value in self.fallback_values.items():
            if value is not None:
                columns[name] = columns[name].fill_null(value)
        if "network" in columns:
            columns["platform"] = self._resolve_platform(columns["platform"], columns["network"])
        return add_peer_group(pa.table(columns))

    def _resolve_platform(self, platform: pa.Array, network: pa.Array) -> pa.Array:
        """Replace an unseen `platform` (Instagram) with its `network` (Meta), if that was seen."""
        seen_platforms = pa.array(self.category_encoder.levels["platform"], pa.string())
        platform, network = platform.cast(pa.string()), network.cast(pa.string())
        use_network = pc.and_not(
            pc.is_in(network, seen_platforms), pc.is_in(platform, seen_platforms)
        )
        return pc.if_else(use_network, network, platform)


def compute_modes(ads: pa.Table, column: str) -> ScopedModes:
    """Return the value of `column` with the most spend in each scope of `ads`.

    Ties go to the value with the most impressions, and then to the first in sort order.
    """
    ranking = [
        ("spend_sum", "descending"),
        ("impressions_sum", "descending"),
        (column, "ascending"),
    ]
    modes = {}
    for scope, keys in _build_scope_keys(ads).items():
        rows = ads.select([column, "spend", "impressions"]).append_column("scope_key", keys)
        rows = rows.filter(pc.and_(keys.is_valid(), ads[column].is_valid()))
        totals = rows.group_by(["scope_key", column]).aggregate(
            [("spend", "sum"), ("impressions", "sum")]
        )
        # Reversed, so that each key's top value is assigned last.
        ranked_rows = reversed(totals.sort_by(ranking).to_pylist())
        modes[scope] = {row["scope_key"]: row[column] for row in ranked_rows}
    return modes


def impute_modes(values: pa.ChunkedArray, ads: pa.Table, modes: ScopedModes) -> pa.ChunkedArray:
    """Return `values` with each NULL filled from the first scope in `modes` that has the ad."""
    values = values.cast(pa.string())
    if not values.null_count or not any(modes.values()):
        return values
    scope_keys = _build_scope_keys(ads)
    for scope, modes_by_key in modes.items():
        indices = pc.index_in(scope_keys[scope], pa.array(list(modes_by_key), pa.string()))
        scope_modes = pa.array(list(modes_by_key.values()), pa.string())
        values = pc.coalesce(values, scope_modes.take(indices))
    return values


def _build_scope_keys(ads: pa.Table) -> dict[str, pa.ChunkedArray]:
    """Return each ad's key in each scope: those within its account first, the narrowest first.

    The scope names are stored in account.json.
    """
    account, campaign, network, segment = (ads[name].cast(pa.string()) for name in SEGMENT_COLUMNS)
    return {
        "campaign of a level": pc.binary_join_element_wise(campaign, segment, "/"),
        "level": segment,
        "campaign of an account": pc.binary_join_element_wise(campaign, account, "/"),
        "account": account,
        "campaign of a network": pc.binary_join_element_wise(campaign, network, "/"),
        "network": network,
        "campaign": campaign,
    }


def add_peer_group(features: pa.Table) -> pa.Table:
    """Return `features` with `PEER_GROUP_COLUMN`, which joins the platform and the objective."""
    parts = [features[name].cast(pa.string()).fill_null("") for name in ("platform", "objective")]
    return set_column(features, PEER_GROUP_COLUMN, pc.binary_join_element_wise(*parts, "/"))


def get_event_mask(ads: pa.Table, event: str | None) -> Array:
    """Return a mask of the `ads` with the conversion `event`, or of all if `event` is None."""
    if event is None:
        return np.ones(ads.num_rows, dtype=bool)
    return np.asarray(pc.equal(ads[EVENT_COLUMN], event).fill_null(False).to_numpy())
