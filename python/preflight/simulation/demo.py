"""Write the demo: one simulated year of a fictional baby-care brand, as platform exports."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from preflight.simulation import account, ad_copy, pictures
from preflight.simulation.platform_exports import (
    RETENTION_DAYS,
    format_appsflyer_export,
    format_csv,
    format_google_export,
    format_meta_export,
    format_pinterest_export,
)

PAST_AD_COUNT = 300
# The newest ads have images, as do the running ads and the candidates.
NEWEST_IMAGE_COUNT = 60
# Evergreen ads launched in the last four months and never stopped.
EVERGREEN_AD_COUNT = 14
MAX_RUN_DAYS = 20
# Meta reports no conversions between these dates, inclusive.
OUTAGE_DATES = ("2026-09-19", "2026-09-21")
PLAN_START_DATE = "2026-10-25"
PLAN_END_DATE = "2026-11-21"
BUDGET_PER_CANDIDATE = "₹1,60,000"
TAG_COLUMNS = ["ad_id", "format", "theme", "cta", "language", "audience", "headline", "body"]
CANDIDATES = [
    {
        "ad_id": "diwali-doctor",
        "format": "video",
        "theme": "expert",
        "cta": "shop now",
        "language": "hinglish",
        "headline": "A doctor's guide to baby skin this Diwali",
    },
    {
        "ad_id": "diwali-mothers",
        "format": "carousel",
        "theme": "testimonial",
        "cta": "shop now",
        "language": "hindi",
        "headline": "Why mothers gift our massage oil",
    },
    {
        "ad_id": "diwali-sale",
        "format": "image",
        "theme": "discount",
        "cta": "shop now",
        "language": "english",
        "headline": "Diwali sale: flat 40% off, today only",
    },
    {
        "ad_id": "diwali-first-light",
        "format": "video",
        "theme": "emotional",
        "cta": "learn more",
        "language": "hindi",
        "headline": "Her first Diwali, wrapped in love",
    },
    {
        "ad_id": "diwali-gift-box",
        "format": "image",
        "theme": "product focus",
        "cta": "learn more",
        "language": "english",
        "headline": "Meet the festive gift box",
    },
]
SALE_DATES = ("2026-08-13", "2026-08-16")
SALE_MULTIPLE = 2
SHOP_TO_ADS_RATIO = 1.3
CALENDAR = f"""\
event,start_date,end_date,uplift
Independence Day sale,{",".join(SALE_DATES)},
Diwali sale,2026-11-05,2026-11-08,50%
"""
MONTH_PLAN = "plan,budget,start_date,end_date\nMonthly budget,2900000,2026-09-16,2026-10-15\n"
SETTINGS = {
    "gross_margin": "55%",
    "account_name": "Nanhi Neem, a fictional brand",
    "is_simulated": "true",
    "reporting_currency": "INR",
    "unnamed_conversions": "purchase",
    # The Hindi copy would select the multilingual encoder, which is a 470 MB download.
    "copy_encoder": "Xenova/all-MiniLM-L6-v2",
}


def write_demo(data_directory: Path, seed: int = 0) -> None:
    """Write the demo's input files to `data_directory`. The default `seed` reproduces demo/."""
    rng = np.random.default_rng(seed)
    ads = _add_platform_names(account.sample_ads(PAST_AD_COUNT, rng))
    daily_metrics = account.add_sampled_metrics(_sample_daily_delivery(ads, rng), rng)
    is_outage = daily_metrics.date.between(*OUTAGE_DATES) & (daily_metrics.platform == "meta")
    is_sale = daily_metrics.date.between(*SALE_DATES)
    daily_metrics.loc[is_sale, ["conversions", "revenue"]] *= SALE_MULTIPLE
    shop_days = _sum_shop_days(daily_metrics)
    daily_metrics.loc[is_outage, ["conversions", "revenue"]] = 0
    candidates = _sample_candidates(rng)
    cohorts = _sample_retention_cohorts(daily_metrics, rng)
    files = _format_input_files(ads, daily_metrics, cohorts, candidates)
    files["sales/simulated_shop.csv"] = format_csv(shop_days)
    for name, content in files.items():
        path = data_directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content, encoding="utf-8", newline="")
    running_ads = daily_metrics[daily_metrics.date == daily_metrics.date.max()]
    ads_with_images = pd.concat([ads.tail(NEWEST_IMAGE_COUNT), running_ads, candidates])
    _write_images(ads_with_images.drop_duplicates("ad_id"), data_directory / "media", rng)


def _format_input_files(
    ads: pd.DataFrame, daily_metrics: pd.DataFrame, cohorts: pd.DataFrame, candidates: pd.DataFrame
) -> dict[str, str]:
    """Return the content of each CSV file, by its path in the data directory."""
    plan = pd.DataFrame(
        {
            "plan": "Diwali",
            "ad_id": candidates.ad_id,
            "budget": BUDGET_PER_CANDIDATE,
            "start_date": PLAN_START_DATE,
            "end_date": PLAN_END_DATE,
        }
    )
    files = {
        "retention/simulated_appsflyer_cohorts.csv": format_appsflyer_export(cohorts),
        "creatives/simulated_tags.csv": format_csv(ads[TAG_COLUMNS]),
        "candidates/diwali.csv": format_csv(account.select_input_columns(candidates)),
        "plans/diwali.csv": format_csv(plan),
        "plans/month.csv": MONTH_PLAN,
        "calendar.csv": CALENDAR,
        "settings.csv": format_csv(pd.DataFrame(SETTINGS.items(), columns=["setting", "value"])),
        "true_rates.csv": format_csv(candidates.filter(regex="^ad_id|^true_").round(5)),
    }
    formatters = {
        "meta": format_meta_export,
        "google": format_google_export,
        "pinterest": format_pinterest_export,
    }
    for platform, format_export in formatters.items():
        platform_metrics = daily_metrics[daily_metrics.platform == platform]
        files[f"history/simulated_{platform}_ads.csv"] = format_export(platform_metrics)
    return files


def _sum_shop_days(daily_metrics: pd.DataFrame) -> pd.DataFrame:
    """Return the shop's totals for the last 90 days: the ads' sales, and some that came without."""
    totals = daily_metrics.groupby("date")[["conversions", "revenue"]].sum().tail(90)
    shop_days = (SHOP_TO_ADS_RATIO * totals).round().astype(int).reset_index()
    return shop_days.rename(columns={"conversions": "orders"})


def _write_images(ads: pd.DataFrame, media_directory: Path, rng: np.random.Generator) -> None:
    media_directory.mkdir(exist_ok=True)
    for ad in ads.to_dict("records"):
        image = pictures.draw_ad_image(ad["theme"], ad["format"], rng)
        image.quantize(colors=16).save(media_directory / f"{ad['ad_id']}.png", optimize=True)


def _add_platform_names(ads: pd.DataFrame) -> pd.DataFrame:
    """Return `ads` with numeric ids, and names that follow a typical naming convention."""
    month = ads.date.dt.strftime("%b%y")
    tags = (ads.format + "_" + ads.theme.str.split().str[0] + "_" + ads.language).str.title()
    return ads.assign(
        ad_id=(700_000 + ads.index).astype(str),
        ad_name=month + "_" + tags + "_" + ads.index.astype(str),
        campaign_name=month + " " + ads.campaign_id,
        ad_set_name=ads.audience + ", " + ads.ad_set_id,
    )


def _sample_daily_delivery(ads: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Return one row per ad and day, with its impressions and its true CTR after fatigue."""
    run_days = rng.integers(account.MIN_RUN_DAYS, MAX_RUN_DAYS + 1, len(ads))
    daily_impressions = account.sample_impressions(ads, rng) / run_days
    # The daily decay of log CTR: fast for a few ads, and negligible for most
    fatigue_rates = rng.exponential(0.008, len(ads))
    evergreen_indices = rng.choice(ads.index[-100:-20], EVERGREEN_AD_COUNT, replace=False)
    run_days[evergreen_indices] = account.HISTORY_DAYS
    fatigue_rates[evergreen_indices] = 0.001
    # The two newest evergreen ads are the demo's examples of fatigue.
    fatigue_rates[np.sort(evergreen_indices)[-2:]] = 0.025
    rows = ads.assign(impressions=daily_impressions, fatigue_rate=fatigue_rates)
    rows = rows.loc[ads.index.repeat(run_days)]
    age_days = rows.groupby("ad_id").cumcount()
    rows = rows.assign(
        date=rows.date + pd.to_timedelta(age_days, "D"),
        impressions=rng.poisson(rows.impressions * rng.lognormal(0, 0.2, len(rows))),
        # An ad has its nominal CTR at an age of one week.
        true_ctr=rows.true_ctr * np.exp(-rows.fatigue_rate * (age_days - 7)),
    )
    return rows[rows.date < account.END_DATE].reset_index(drop=True)


def _sample_retention_cohorts(
    daily_metrics: pd.DataFrame, rng: np.random.Generator
) -> pd.DataFrame:
    """Return one install cohort per ad and week, with its retained users in `day_<n>` columns."""
    weeks = daily_metrics.groupby(
        ["ad_id", "ad_name", "platform", "true_retention", pd.Grouper(key="date", freq="W")]
    )
    cohorts = (
        weeks.agg(installs=("installs", "sum"), cohort_date=("date", "max"))
        .reset_index()
        .query("installs > 0")
    )
    day_1_retention = cohorts.true_retention.to_numpy()
    # For each of RETENTION_DAYS, the probability that a user of the previous one is still active
    survival_probabilities: list[Any] = [day_1_retention, 0.25 + 0.7 * day_1_retention, 0.5]
    retained_users = cohorts.installs.to_numpy()
    for day, probability in zip(RETENTION_DAYS, survival_probabilities, strict=True):
        retained_users = rng.binomial(retained_users, probability)
        # As in a real export, a day that a cohort has not reached yet is 0.
        is_observed = cohorts.cohort_date + pd.Timedelta(days=day) <= daily_metrics.date.max()
        cohorts[f"day_{day}"] = np.where(is_observed, retained_users, 0)
    return cohorts


def _sample_candidates(rng: np.random.Generator) -> pd.DataFrame:
    candidates = pd.DataFrame(CANDIDATES)
    candidates = candidates.assign(
        body=[ad_copy.BODIES[language][0] for language in candidates.language],
        platform="meta",
        audience="new mothers",
        campaign_id="Diwali",
        ad_set_id="Diwali mothers",
        date=pd.Timestamp(PLAN_START_DATE),
    )
    return account.add_true_rates(candidates, rng)
