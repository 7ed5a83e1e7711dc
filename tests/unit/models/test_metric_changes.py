from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

LAST_DAY = date(2026, 6, 20)
METRICS = ["spend", "impressions", "clicks", "conversions", "revenue"]
ADS = pd.DataFrame({"ad_key": list("abcdef")}).assign(
    ad_id=lambda ads: ads.ad_key,
    ad_name="Hero",
    campaign_id=list("xxyyzz"),
    campaign_name=lambda ads: ads.campaign_id,
    account="acme",
    network="meta",
    conversion_event="purchase",
    first_day=LAST_DAY - timedelta(49),
    last_day=LAST_DAY,
    last_complete_day=LAST_DAY,
    is_external=False,
)


def make_days(seed=0):
    """Return 50 days of six ads, of which `e` starts and `f` stops with the last week."""
    rng = np.random.default_rng(seed)
    days = pd.merge(ADS[["ad_key"]], pd.DataFrame({"age": range(50)}), how="cross")
    days = days[~((days.ad_key == "e") & (days.age >= 7) | (days.ad_key == "f") & (days.age < 7))]
    dates = [LAST_DAY - timedelta(age) for age in days.age]
    counts = rng.poisson([100, 10_000, 200, 20, 900], (len(days), len(METRICS))).astype(float)
    return days.assign(
        period_start=dates, period_end=dates, **dict(zip(METRICS, counts.T, strict=True))
    )


@pytest.fixture(scope="module")
def explain_changes(run_models):
    return lambda days, ads=ADS: run_models(
        "int_period_metrics",
        "int_change_drivers",
        "metric_changes",
        dim_ads=ads,
        fct_ad_metrics=days,
    )


@pytest.mark.parametrize("missing_metrics", [[], ["impressions"], ["impressions", "clicks"]])
def test_contributions_add_up_in_every_dimension(explain_changes, missing_metrics):
    changes = explain_changes(make_days().assign(**dict.fromkeys(missing_metrics, np.nan)))
    totals = changes.groupby(["period", "metric", "dimension"]).agg(
        {"contribution": "sum", "value": "min", "previous_value": "min"}
    )
    assert len(totals) == 12
    np.testing.assert_allclose(
        totals.contribution, totals.value - totals.previous_value, atol=1e-12
    )
    weekly_ads = changes.query("period == 'week' and metric == 'cpa' and dimension == 'ad'")
    assert {"Hero (e): new", "Hero (f): stopped"} <= set(weekly_ads.driver)


@pytest.mark.parametrize(
    ("ad_keys", "halved_metrics", "dimension", "expected"),
    [
        ("abcdef", METRICS[1:], "funnel", "CPM"),
        ("abcdef", METRICS[2:], "funnel", "CTR"),
        ("abcdef", METRICS[3:], "funnel", "conversion rate"),
        ("cd", METRICS[3:], "campaign", "y: rate change"),
    ],
)
def test_planted_cause_leads_its_dimension(
    explain_changes, ad_keys, halved_metrics, dimension, expected
):
    days = make_days()
    days.loc[(days.age < 7) & days.ad_key.isin(list(ad_keys)), halved_metrics] /= 2
    drivers = explain_changes(days).query(
        "period == 'week' and metric == 'cpa' and dimension == @dimension"
    )
    leader = drivers.loc[drivers.contribution.idxmax()]
    assert (leader.driver, leader.is_within_chance) == (expected, False)


def test_lifetime_totals_dated_by_launch_have_no_changes(explain_changes):
    days = make_days().groupby("ad_key").sample(random_state=0)
    days["period_start"] = days["period_end"] = [LAST_DAY, LAST_DAY - timedelta(8)] * 3
    assert len(explain_changes(days)) > 0
    assert len(explain_changes(days, ADS.assign(first_day=LAST_DAY))) == 0
