"""Validation of a rate's stack: no leakage through features, folds or external rows."""

import numpy as np
import pyarrow as pa
import pytest
from sklearn.metrics import r2_score

from preflight.arrays import set_column
from preflight.scoring.feature_defaults import SEGMENT_COLUMNS, TIME_COLUMN
from preflight.scoring.tasks import Task
from preflight.training.allowed_features import CATEGORICAL_FEATURES, NUMERIC_FEATURES
from preflight.training.dataset import TrainingDataset, TrainingTables
from preflight.training.rates import train_rate

CTR = Task(
    task="ctr",
    title="CTR",
    kind="trained",
    built_from=None,
    multiplier=None,
    is_inverse=False,
    at_most="1",
    volume_from=None,
    is_per_event=False,
    needs="",
    numerator="clicks",
    denominator="impressions",
)


def make_ads(count, seed=0, effect=0.0, rate=0.01, theme_count=4, is_external=False):
    """Return ads, five to a campaign and day, whose log CTR is `effect` higher for odd themes."""
    rng = np.random.default_rng(seed)
    indices = np.arange(count)
    themes = rng.integers(theme_count, size=count)
    impressions = rng.integers(2000, 20_000, count)
    log_ratios = effect * (themes % 2) + rng.normal(0, 0.2, count)
    clicks = rng.poisson(impressions * rate * np.exp(log_ratios))
    prefix = "external" if is_external else ""
    text_columns = (
        *CATEGORICAL_FEATURES,
        *SEGMENT_COLUMNS,
        "copy",
        "picture",
        "ad_set_key",
        "origin",
    )
    return pa.table(
        {
            **dict.fromkeys(text_columns, pa.nulls(count, pa.string())),
            **dict.fromkeys(NUMERIC_FEATURES, pa.nulls(count, pa.float64())),
            "content_hash": indices,
            "ad_key": [f"{prefix}{index}" for index in indices],
            "is_outside": [is_external] * count,
            "level": ["ad"] * count,
            "campaign_id": [f"{prefix}{index // 5}" for index in indices],
            "theme": themes.astype(str),
            "format": rng.integers(3, size=count).astype(str),
            TIME_COLUMN: indices // 5,
            "impressions": impressions,
            "clicks": clicks,
            "spend": clicks * 2.0,
        }
    )


def make_dataset(ads):
    null_days = pa.nulls(len(ads), pa.int32())
    periods = ads.select(["ad_key", "clicks", "impressions"])
    periods = periods.append_column("first_day", null_days).append_column("last_day", null_days)
    return TrainingDataset.from_tables(TrainingTables(ads, periods, None), None, {})


def train_ctr(ads):
    dataset = make_dataset(ads)
    return train_rate(
        dataset, *dataset.add_labels(dataset.build_counts(CTR, None)), tuning_trials=0
    )


def compute_out_of_fold_r2(model):
    out_of_fold = model.stack.out_of_fold
    target = out_of_fold.target
    return r2_score(target.values, out_of_fold.predict_stack(), sample_weight=target.weights)


def test_train_rate_excludes_metric_columns_from_features():
    model = train_ctr(make_ads(200, effect=0.6))
    assert set(model.stack.base_models.encoder.columns) == {"theme", "format", TIME_COLUMN}
    assert model.beats_average
    assert 0.4 < compute_out_of_fold_r2(model) < 0.75


@pytest.mark.parametrize("seed", range(3))
def test_train_rate_has_no_out_of_fold_skill_on_shuffled_labels(seed):
    ads = make_ads(200, seed, effect=0.6)
    order = np.random.default_rng(seed).permutation(200)
    for name in ("impressions", "clicks"):
        ads = set_column(ads, name, ads[name].take(order))
    assert compute_out_of_fold_r2(train_ctr(ads)) < 0.03


def test_folds_of_dated_ads_train_on_earlier_launches_only():
    dataset = make_dataset(make_ads(200))
    launch_days, folds = dataset.first_party_ads[TIME_COLUMN].to_numpy(), dataset.folds
    assert folds.fold_ids.max() == 3
    for fold in range(4):
        train_days = launch_days[folds.get_train_mask(fold)]
        assert train_days.max() < launch_days[folds.fold_ids == fold].min()


def test_folds_of_undated_ads_keep_campaigns_and_shared_copy_together():
    copy = ["same" if index in (0, 50) else str(index) for index in range(200)]
    ads = set_column(make_ads(200), "copy", pa.array(copy))
    dataset = make_dataset(set_column(ads, TIME_COLUMN, pa.nulls(200, pa.int32())))
    assert dataset.folds.scheme == "campaigns"
    frame = dataset.first_party_ads.to_pandas().assign(fold=dataset.folds.fold_ids)
    for column in ("campaign_id", "copy"):
        assert frame.groupby(column).fold.nunique().max() == 1


def test_out_of_fold_predictions_do_not_leak_future_labels():
    ads = make_ads(200, effect=0.6)
    changed_clicks = np.where(ads[TIME_COLUMN].to_numpy() > 33, 5, ads["clicks"])
    changed_ads = set_column(ads, "clicks", changed_clicks)
    fold_ids = make_dataset(ads).folds.fold_ids
    is_earlier = fold_ids < 3
    expected = train_ctr(ads).predict_out_of_fold(is_earlier)["served"]
    actual = train_ctr(changed_ads).predict_out_of_fold(is_earlier)["served"]
    is_validated = is_earlier & (fold_ids >= 0)
    assert np.array_equal(actual[is_validated], expected[is_validated])


def test_train_rate_recovers_the_rate_of_rare_events():
    ads = make_ads(300, rate=2e-5)
    assert (ads["clicks"].to_numpy() == 0).mean() > 0.7
    assert np.exp(train_ctr(ads).stack.base_models.average) == pytest.approx(2e-5, rel=0.3)


@pytest.mark.parametrize(("external_effect", "is_used"), [(1.0, True), (-1.0, False)])
def test_train_rate_uses_external_rows_only_if_they_reduce_first_party_error(
    external_effect, is_used
):
    first_party = make_ads(80, effect=1.0, theme_count=40)
    external = make_ads(800, seed=1, effect=external_effect, theme_count=40, is_external=True)
    model = train_ctr(pa.concat_tables([first_party, external]))
    assert model.external_trial["is_used"] == is_used


def test_cutoff_hides_cohort_labels_that_mature_later():
    examples = pa.table({"is_outside": [False], "first_day": [1], TIME_COLUMN: [1]})
    periods = pa.table(
        {
            "last_day": [5, 9],
            "cohort_day": [16, 16],
            "has_cohort_installs": [True, True],
            "installs": [10.0, 10.0],
            "retained_installs": [2.0, 2.0],
        }
    )
    labels = pa.table({"task": ["d1_retention", "d7_retention"], "known_day": [10, 16]})
    tables = TrainingTables(examples, periods, labels).filter_to_cutoff(12)
    assert tables.cohort_labels["task"].to_pylist() == ["d1_retention"]
    assert tables.periods["retained_installs"].to_pylist() == [None, None]
