"""One dbt build of the study and the click model, on simulated files in the papers' layouts."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from helpers import NO_ENCODER_SETTINGS, DbtProject, index_by
from preflight.scoring.bundle import Bundle
from preflight.simulation.click_log import build_click_log_query

pytestmark = pytest.mark.slow

ROW_COUNT = 120
AVAZU_TRAIN_COUNT = 2000
CRITEO_HEADER = ["id", *(f"I{n}" for n in range(1, 14)), *(f"C{n}" for n in range(1, 27))]
# A Criteo row is clicked if its column I1 exceeds this.
CRITEO_CLICK_THRESHOLD = 30
CRITEO_TEST_VALUES = np.arange(50)


def make_facebook_ads():
    """Return a CSV whose last row lacks two cells, so that its other cells are shifted left."""
    header = "ad_id,reporting_start,reporting_end,campaign_id,fb_campaign_id,age,gender,interest1,interest2,interest3,impressions,clicks,spent,total_conversion,approved_conversion"
    complete_rows = [
        f"{n},17/08/2017,17/08/2017,916,{n},30-34,M,15,17,17,{9000 + 90 * n},{2 + n % 3},{3 + n % 5},1,{n % 2}"
        for n in range(12)
    ]
    shifted_row = "99,18/08/2017,18/08/2017,45-49,F,28,31,32,270000,57,87.73,3,0,,"
    return "\n".join([header, *complete_rows, shifted_row])


def make_campaigns(rng, objective_column, ctr):
    impressions = rng.integers(3000, 90_000, ROW_COUNT)
    return pd.DataFrame(
        {
            "Campaign_ID": range(ROW_COUNT),
            objective_column: rng.choice(["Sales", "Awareness"], ROW_COUNT),
            "Channel_Used": rng.choice(["Facebook", "Pinterest"], ROW_COUNT),
            "Conversion_Rate": rng.uniform(0.01, 0.15, ROW_COUNT).round(2),
            "Acquisition_Cost": [f"${cost:,.2f}" for cost in rng.uniform(500, 9000, ROW_COUNT)],
            "ROI": rng.uniform(0, 8, ROW_COUNT).round(2),
            "Clicks": (impressions * ctr * rng.uniform(0.8, 1.2, ROW_COUNT)).astype(int),
            "Impressions": impressions,
            "Engagement_Score": rng.integers(1, 11, ROW_COUNT),
        }
    )


def make_event_log():
    header = "event_id,ad_id,user_id,timestamp,day_of_week,time_of_day,event_type\n"
    event_types = ("Impression", "Impression", "Click", "Purchase", "Like")
    return header + "".join(
        f"1,7,u,2025-07-26 00:19:56,Saturday,Night,{event_type}\n" for event_type in event_types
    )


def make_llm_creatives(rng, rate_scale):
    return pd.DataFrame(
        {
            "ad_id": range(ROW_COUNT),
            "creative_theme": rng.choice(["Doctor_Expert", "Price_Deal", "Meme_Humor"], ROW_COUNT),
            "has_offer_mention": rng.choice([0, 1], ROW_COUNT),
            "is_own_brand": 1,
            "d0_removal_rate": 0.2 * rate_scale,
            "d1_retention_rate": (rate_scale * rng.uniform(0.2, 0.4, ROW_COUNT)).round(2),
            "install_quality_score": rng.integers(30, 80, ROW_COUNT),
        }
    )


def make_competitor_creatives(rng):
    return pd.DataFrame(
        {
            "Brand": rng.choice(["A", "B"], ROW_COUNT),
            "Ad Format": "Video",
            "Theme": rng.choice(["Discount", "Expert"], ROW_COUNT),
            "CTA Button": "Shop",
            "Notes": "",
        }
    )


def make_criteo_files(rng):
    """Return a labelled and an unlabelled file without headers, and the latter with a header."""

    def make_features(value):
        return [value, *[""] * 12, *["68fd1e64"] * 26]

    def format_tsv(rows):
        return "".join("\t".join(map(str, row)) + "\n" for row in rows)

    return {
        "click_logs/criteo_train.txt": format_tsv(
            [int(value > CRITEO_CLICK_THRESHOLD), *make_features(value)]
            for value in rng.integers(50, size=400)
        ),
        "click_logs/criteo_test.txt": format_tsv(map(make_features, CRITEO_TEST_VALUES)),
        "click_logs/criteo_header.txt": format_tsv(
            [CRITEO_HEADER, *([f"i{value}", *make_features(value)] for value in CRITEO_TEST_VALUES)]
        ),
    }


def query_click_predictions(project, file_name):
    query = f"from click_predictions where file = 'click_logs/{file_name}' order by line"
    return pd.DataFrame(project.query_published(query))


@pytest.fixture(scope="module")
def avazu_log():
    log = duckdb.sql(build_click_log_query(3000)).df()
    # This few rows need one feature with a strong signal.
    return log.assign(banner_pos=pd.qcut(log.click_probability, 4, labels=False))


@pytest.fixture(scope="module")
def project(tmp_path_factory, avazu_log):
    rng = np.random.default_rng(0)
    observable_log = avazu_log.drop(columns="click_probability")
    files = {
        "history/facebook.csv": make_facebook_ads(),
        "history/social.csv": make_campaigns(rng, "Campaign_Goal", ctr=0.3),
        "history/marketing.csv": make_campaigns(rng, "Campaign_Type", ctr=0.1),
        "history/events.csv": make_event_log(),
        "history/event_ads.csv": "ad_id,campaign_id,ad_platform,ad_type,target_gender,target_age_group,target_interests\n7,28,Instagram,Video,Female,35-44,art\n",
        "creatives/fractions.csv": make_llm_creatives(rng, rate_scale=1),
        "creatives/percentages.csv": make_llm_creatives(rng, rate_scale=100),
        "creatives/competitors.csv": make_competitor_creatives(rng),
        "click_logs/avazu_train.csv": observable_log[:AVAZU_TRAIN_COUNT],
        "click_logs/avazu_test.csv": observable_log[AVAZU_TRAIN_COUNT:].drop(columns="click"),
        **make_criteo_files(rng),
        "settings.csv": NO_ENCODER_SETTINGS,
    }
    project = DbtProject(tmp_path_factory.mktemp("study")).write(files)
    project.build("--vars", "{study: true, study_effort: 0.04}")
    return project


def test_table_a_repairs_shifted_rows(project):
    (row,) = project.query_published(
        "from table_a where source_file = 'history/facebook.csv' and ad_id = '99'"
    )
    expected = {
        "impressions": 270_000,
        "spend": 87.73,
        "audience_age": "45-49",
        "campaign_id": None,
        "label_origin": "measured",
    }
    assert {name: row[name] for name in expected} == expected


def test_table_a_aggregates_event_logs(project):
    (row,) = project.query_published("from table_a where source_file = 'history/events.csv'")
    expected = {
        "impressions": 2,
        "clicks": 1,
        "conversions": 1,
        "platform": "instagram",
        "label_origin": "generated",
    }
    assert {name: row[name] for name in expected} == expected


def test_table_b_normalizes_units_and_themes_and_excludes_formula_labels(project):
    rows = project.query_published(
        "select source_file, avg(d1_retention) as d1, list(distinct theme) as themes from table_b group by all"
    )
    files = index_by("source_file", rows)
    assert files["creatives/percentages.csv"]["d1"] == pytest.approx(0.3, abs=0.02)
    assert set(files["creatives/fractions.csv"]["themes"]) == {"expert", "discount", "community"}
    assert files["creatives/competitors.csv"]["d1"] is None
    tasks = index_by("task", project.query_published("from task_status"))
    assert tasks["d1_retention"]["status"] == "skipped"


def test_study_scores_every_task_under_both_protocols(project):
    rows = project.query_published(
        "select list(protocol order by protocol) as protocols from study_results where metric in ('r2', 'auc') group by task"
    )
    assert [row["protocols"] for row in rows] == [["paper", "preflight"]] * 15
    assert "Table II" in (project.published / "study.html").read_text()


def test_mixed_units_inflate_r2_only_under_paper_protocol(project):
    rows = project.query_published(
        "from study_results where task = 'd1_retention' and metric = 'r2_source_means'"
    )
    r2 = index_by("protocol", rows)
    assert r2["paper"]["value"] > 0.8
    assert r2["preflight"]["value"] < 0.2


def test_spend_feature_inflates_cpm_r2(project):
    rows = project.query_published("from study_experiments where experiment = 'leakage audit'")
    r2 = index_by("variant", rows)
    assert r2["with spend"]["value"] > r2["without spend"]["value"] + 0.15


def test_oversampling_before_the_split_inflates_click_auc(project):
    rows = project.query_published("from study_clicks where learner = 'stack' and metric = 'auc'")
    auc = index_by("experiment", rows)
    assert auc["oversampled before the split"]["value"] > auc["as written"]["value"] + 0.1


def test_click_predictions_cover_unlabelled_rows_and_are_calibrated(project, avazu_log):
    predictions = query_click_predictions(project, "avazu_test.csv")
    test_log = avazu_log[AVAZU_TRAIN_COUNT:]
    assert list(predictions.id) == list(test_log.id.astype(str))
    assert roc_auc_score(test_log.click, predictions.prediction) > 0.54
    assert predictions.prediction.mean() == pytest.approx(
        avazu_log.click_probability.mean(), abs=0.03
    )
    (version,) = project.query_published("from model_versions where task = 'click'")
    assert version["validation"] == "the latest impressions"


def test_click_predictions_for_criteo_layout_do_not_depend_on_a_header(project):
    without_header = query_click_predictions(project, "criteo_test.txt").prediction
    with_header = query_click_predictions(project, "criteo_header.txt").prediction
    assert list(without_header) == list(with_header)
    assert roc_auc_score(CRITEO_TEST_VALUES > CRITEO_CLICK_THRESHOLD, without_header) > 0.95


def test_exported_bundle_matches_click_predictions(project, tmp_path):
    project.run("preflight", "export", tmp_path / "models")
    impressions = duckdb.read_csv(str(project.data / "click_logs/avazu_test.csv")).to_arrow_table()
    scored_rows = Bundle(tmp_path / "models").score_impressions(impressions).to_pylist()
    actual = {row["id"]: row["prediction"] for row in scored_rows}
    expected = query_click_predictions(project, "avazu_test.csv").set_index("id").prediction
    assert actual == pytest.approx(expected.to_dict())
