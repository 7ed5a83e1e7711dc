"""Format simulated metrics as the CSV files that each platform exports."""

import pandas as pd

# The days after an install for which the cohort export reports retained users
RETENTION_DAYS = (1, 7, 30)


def format_csv(table: pd.DataFrame) -> str:
    """Return `table` as CSV, with the same line endings on every operating system."""
    return table.to_csv(index=False, lineterminator="\n")


def format_meta_export(daily_metrics: pd.DataFrame) -> str:
    """Return `daily_metrics` as a Meta export, whose result columns are blank if there are none."""
    has_conversions = daily_metrics.conversions > 0
    columns = {
        "Reporting starts": daily_metrics.date,
        "Reporting ends": daily_metrics.date,
        "Campaign name": daily_metrics.campaign_name,
        "Ad set name": daily_metrics.ad_set_name,
        "Ad name": daily_metrics.ad_name,
        "Ad ID": daily_metrics.ad_id,
        "Results": daily_metrics.conversions.astype("Int64").where(has_conversions),
        "Result indicator": has_conversions.map({True: "actions:purchase", False: ""}),
        "Amount spent (INR)": daily_metrics.spend,
        "Impressions": daily_metrics.impressions,
        "Link clicks": daily_metrics.clicks,
        "Post engagements": daily_metrics.engagements,
        "App installs": daily_metrics.installs,
        "Purchases conversion value": daily_metrics.revenue.where(has_conversions),
    }
    return format_csv(pd.DataFrame(columns))


def format_google_export(daily_metrics: pd.DataFrame) -> str:
    """Return `daily_metrics` as a Google export: with a title, a total and thousands separators."""
    dimension_headers = {
        "date": "Day",
        "campaign_name": "Campaign",
        "ad_set_name": "Ad group",
        "ad_name": "Ad name",
        "ad_id": "Ad ID",
    }
    metric_headers = {
        "impressions": "Impr.",
        "clicks": "Clicks",
        "spend": "Cost",
        "conversions": "Conversions",
        "revenue": "Conv. value",
        "engagements": "Engagements",
        "installs": "Installs",
    }
    headers = dimension_headers | metric_headers
    rows = daily_metrics[list(headers)].astype({"date": str})
    total_row = (
        dict.fromkeys(dimension_headers, " --")
        | {"date": "Total: Account"}
        | {metric: round(rows[metric].sum(), 2) for metric in metric_headers}
    )
    rows = pd.concat([rows, pd.DataFrame([total_row])])
    rows["impressions"] = rows.impressions.map("{:,}".format)
    rows["Currency code"] = "INR"
    title = 'Ad report (simulated)\n"October 1, 2025 - September 30, 2026"\n'
    return title + format_csv(rows.rename(columns=headers))


def format_pinterest_export(daily_metrics: pd.DataFrame) -> str:
    """Return `daily_metrics` as a Pinterest export, which does not name its currency."""
    headers = {
        "date": "Date",
        "campaign_name": "Campaign name",
        "ad_set_name": "Ad group name",
        "ad_name": "Ad name",
        "ad_id": "Ad ID",
        "spend": "Spend in account currency",
        "impressions": "Impressions",
        "clicks": "Pin clicks",
        "engagements": "Engagements",
        "conversions": "Total conversions (Checkout)",
        "revenue": "Total order value (Checkout)",
    }
    return format_csv(daily_metrics[list(headers)].rename(columns=headers))


def format_appsflyer_export(cohorts: pd.DataFrame) -> str:
    """Return `cohorts` as an AppsFlyer cohort export."""
    media_sources = {
        "meta": "Facebook Ads",
        "google": "googleadwords_int",
        "pinterest": "Pinterest Ads",
    }
    headers = {
        "cohort_date": "Cohort Day",
        "platform": "Media Source",
        "ad_name": "Ad",
        "ad_id": "Ad ID",
        "installs": "Users",
        **{f"day_{day}": f"sessions - Unique users - day {day}" for day in RETENTION_DAYS},
    }
    rows = cohorts[list(headers)].replace({"platform": media_sources})
    return format_csv(rows.rename(columns=headers))
