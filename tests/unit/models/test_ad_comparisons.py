from datetime import date, timedelta

import numpy as np
import pandas as pd

PAIR_COUNT, DAY_COUNT = 400, 14


def compare_pairs(run_models, rate_ratio):
    """Split each of many ads' daily results at random between two ads of one ad set."""
    rng = np.random.default_rng(0)
    shape = (PAIR_COUNT, DAY_COUNT)
    shares, daily_rates = rng.uniform(0.2, 0.8, shape), rng.gamma(3, 4, shape)
    dates = np.tile([date(2026, 6, 1) + timedelta(day) for day in range(DAY_COUNT)], PAIR_COUNT)
    days = pd.concat(
        pd.DataFrame(
            {
                "ad_set_key": np.repeat(np.arange(PAIR_COUNT), DAY_COUNT).astype(str),
                "spend": 100 * share.ravel(),
                "conversions": rng.poisson(share * daily_rates * ratio).ravel(),
            }
        ).assign(ad_id=lambda rows, name=name: name + rows.ad_set_key, date=dates, end_date=dates)
        for name, share, ratio in (("a", shares, rate_ratio), ("b", 1 - shares, 1))
    ).assign(account="acme", conversion_event="purchase", currency="USD", clicks=0)
    snapshots = days.drop_duplicates("ad_id").assign(
        network="meta", campaign_id="c", month_spend=1, level="ad", is_backtest=False
    )
    return run_models("ad_comparisons", ad_performance=days, int_ad_snapshots=snapshots)


def test_random_split_names_winner_no_more_often_than_stated(run_models):
    comparisons = compare_pairs(run_models, rate_ratio=1)
    assert len(comparisons) == PAIR_COUNT
    assert comparisons.winner.notna().mean() <= 0.1
    assert (comparisons.spend_to_settle[comparisons.winner.isna()] > 0).all()


def test_true_difference_is_found_and_measured(run_models):
    comparisons = compare_pairs(run_models, rate_ratio=1.6)
    assert comparisons.winner.str.startswith("a").mean() > 0.8
    assert 0.45 < comparisons.difference.median() < 0.6
