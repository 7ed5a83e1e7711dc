"""A simulated impression log with Avazu's columns, generated in SQL so that it can be any size."""

from typing import NamedTuple


class _Feature(NamedTuple):
    cardinality: int
    # The standard deviation of the categories' effects on the logit of a click
    effect_sd: float


_FEATURES = {
    "banner_pos": _Feature(4, 0.3),
    "site_id": _Feature(3000, 0.6),
    "site_category": _Feature(20, 0.3),
    "app_id": _Feature(2000, 0.4),
    "device_id": _Feature(2_000_000, 0.0),
    "device_model": _Feature(4000, 0.2),
    "device_type": _Feature(4, 0.2),
    "device_conn_type": _Feature(4, 0.1),
    "C14": _Feature(600, 0.4),
    "C17": _Feature(200, 0.0),
    "C20": _Feature(150, 0.2),
    "C21": _Feature(40, 0.0),
}
_INTERCEPT = -1.7
_DURATION_HOURS = 240


def build_click_log_query(row_count: int) -> str:
    """Return a query for `row_count` impressions.

    Its columns are `id`, `hour`, the features, the true `click_probability`, and `click`.
    """
    # Cubing a uniform variate gives the categories a long-tailed distribution.
    feature_columns = (
        f"floor({feature.cardinality} * {_hash_to_uniform('id', name)} ** 3)::integer as {name}"
        for name, feature in _FEATURES.items()
    )
    # A uniform distribution of width sqrt(12) has a standard deviation of 1.
    effects = (
        f"{feature.effect_sd * 12**0.5} * ({_hash_to_uniform(name, 'effect')} - 0.5)"
        for name, feature in _FEATURES.items()
    )
    return f"""
        select
            range as id,
            strftime(
                timestamp '2026-10-21' + to_hours(id * {_DURATION_HOURS} // {row_count}),
                '%y%m%d%H'
            ) as hour,
            {", ".join(feature_columns)},
            1 / (1 + exp(-({_INTERCEPT} + {" + ".join(effects)}))) as click_probability,
            ({_hash_to_uniform("id", "click")} < click_probability)::integer as click
        from range({row_count})
    """


def _hash_to_uniform(column: str, salt: str) -> str:
    """Return SQL for a uniform variate in [0, 1) that depends only on `column` and `salt`."""
    return f"(hash(hash({column}, '{column} {salt}')) / 2 ** 64)"
