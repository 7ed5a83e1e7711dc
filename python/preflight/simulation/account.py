"""Sample ads with known true rates, and the metrics that a platform would report for them.

Seeded results, including the files in demo/, depend on the order of the calls to `rng`.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from preflight.simulation import ad_copy, ground_truth
from preflight.simulation.ground_truth import FEATURE_EFFECTS

HISTORY_DAYS = 365
START_DATE = pd.Timestamp("2025-10-01")
# The first date after history
END_DATE = START_DATE + pd.Timedelta(days=HISTORY_DAYS)
MIN_RUN_DAYS = 8
ADS_PER_AD_SET = 3
AD_SETS_PER_CAMPAIGN = 2
# In the order of FEATURE_EFFECTS["platform"]
PLATFORM_PROBABILITIES = (0.6, 0.28, 0.12)
PRELAUNCH_COLUMNS = (
    "ad_id",
    "ad_set_id",
    "campaign_id",
    "date",
    *FEATURE_EFFECTS,
    "headline",
    "body",
)
# The metrics that every platform reports
CORE_METRICS = ["impressions", "clicks", "spend", "conversions"]


def sample_ads(count: int, rng: np.random.Generator, prefix: str = "") -> pd.DataFrame:
    """Return `count` ads launched over a year, with a `true_` column for each rate.

    Every id starts with `prefix`. A campaign has one platform, and an ad set one audience.
    """
    ad_indices = np.arange(count)
    ad_set_indices = ad_indices // ADS_PER_AD_SET
    campaign_indices = ad_set_indices // AD_SETS_PER_CAMPAIGN
    last_campaign_index = max(int(campaign_indices.max()), 1)
    launch_days = campaign_indices * (HISTORY_DAYS - MIN_RUN_DAYS) // last_campaign_index
    ads = pd.DataFrame(
        {
            "ad_id": [f"{prefix}ad {index}" for index in ad_indices],
            "ad_set_id": [f"{prefix}set {index}" for index in ad_set_indices],
            "campaign_id": [f"{prefix}campaign {index}" for index in campaign_indices],
            "date": START_DATE + pd.to_timedelta(launch_days, "D"),
        }
    )
    ads["platform"] = _sample_per_group(
        FEATURE_EFFECTS["platform"], campaign_indices, rng, PLATFORM_PROBABILITIES
    )
    ads["audience"] = _sample_per_group(FEATURE_EFFECTS["audience"], ad_set_indices, rng)
    for feature in ("theme", "format", "language", "cta"):
        ads[feature] = rng.choice(list(FEATURE_EFFECTS[feature]), count)
    return add_true_rates(_add_ad_copy(ads, rng), rng)


def add_true_rates(ads: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Return `ads` with a `true_<rate>` column for each rate, from newly sampled random effects."""
    elapsed_years = ((ads.date - START_DATE).dt.days / HISTORY_DAYS).to_numpy()
    log_rates = np.log(ground_truth.BASE_RATES) + np.outer(elapsed_years, ground_truth.ANNUAL_TREND)
    for feature, effects in FEATURE_EFFECTS.items():
        log_rates += np.array(ads[feature].map(effects).tolist())
    for column, standard_deviations in ground_truth.RANDOM_EFFECT_SDS.items():
        group_indices, groups = pd.factorize(ads[column])
        shape = (len(groups), len(standard_deviations))
        log_rates += rng.normal(0, standard_deviations, shape)[group_indices]
    rates = zip(ground_truth.RATE_NAMES, np.exp(log_rates).T, strict=True)
    return ads.assign(**{f"true_{name}": values for name, values in rates})


def sample_impressions(ads: pd.DataFrame, rng: np.random.Generator) -> pd.Series[int]:
    """Return each ad's lifetime impressions. Delivery favours the high CTRs of an ad set."""
    relative_ctr = ads.true_ctr / ads.groupby("ad_set_id").true_ctr.transform("mean")
    median_impressions = 120_000 * relative_ctr**1.5
    noise = rng.lognormal(0, 0.9, len(ads))
    impressions: pd.Series[int] = (median_impressions * noise).astype(int) + 200
    return impressions


def add_sampled_metrics(rows: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Return `rows` with metrics sampled from their `impressions` and their true rates."""
    clicks = rng.binomial(rows.impressions, rows.true_ctr)
    conversions = rng.poisson(clicks * rows.true_cvr)
    shape = ground_truth.ORDER_VALUE_SHAPE
    return rows.assign(
        clicks=clicks,
        spend=(rows.impressions * rows.true_cpm / 1000).round(2),
        conversions=conversions,
        revenue=rng.gamma(shape * conversions, ground_truth.MEAN_ORDER_VALUE / shape).round(2),
        engagements=rng.poisson(rows.impressions * rows.true_engagement),
        installs=rng.binomial(clicks, ground_truth.INSTALLS_PER_CLICK),
    )


def sample_history(count: int, rng: np.random.Generator) -> pd.DataFrame:
    """Return `count` past ads with their lifetime metrics, one row per ad."""
    ads = sample_ads(count, rng)
    return add_sampled_metrics(ads.assign(impressions=sample_impressions(ads, rng)), rng)


def sample_launches(count: int, rng: np.random.Generator) -> pd.DataFrame:
    """Return `count` ads that launch on `END_DATE`, with the metrics that they will get."""
    ads = add_true_rates(sample_ads(count, rng, "new ").assign(date=END_DATE), rng)
    return add_sampled_metrics(ads.assign(impressions=sample_impressions(ads, rng)), rng)


def select_input_columns(ads: pd.DataFrame, results: Iterable[str] = ()) -> pd.DataFrame:
    """Return the input columns of `ads`: those known before launch, and the metrics `results`."""
    return ads[[*PRELAUNCH_COLUMNS, *results]]


def _sample_per_group(
    categories: Iterable[str],
    group_indices: NDArray[Any],
    rng: np.random.Generator,
    probabilities: Sequence[float] | None = None,
) -> NDArray[Any]:
    """Sample one of `categories` per group, and return it for each of `group_indices`."""
    group_count = int(group_indices.max()) + 1
    group_categories = rng.choice(list(categories), group_count, p=probabilities)
    return np.asarray(group_categories[group_indices])


def _add_ad_copy(ads: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    headline_variants = rng.choice(ad_copy.VARIANT_COUNT, len(ads))
    products = rng.choice(ad_copy.PRODUCTS, len(ads))
    body_variants = rng.choice(ad_copy.VARIANT_COUNT, len(ads))
    return ads.assign(
        headline=[
            ad_copy.HEADLINES[theme][variant].format(product)
            for theme, variant, product in zip(ads.theme, headline_variants, products, strict=True)
        ],
        body=[
            ad_copy.BODIES[language][variant]
            for language, variant in zip(ads.language, body_variants, strict=True)
        ],
    )
