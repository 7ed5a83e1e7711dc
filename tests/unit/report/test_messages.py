"""The report's headline, notices and summary sentences."""

from datetime import date, timedelta

import pytest

from preflight.report.messages import MessageFormatter
from preflight.report.report_data import MAX_RESULT_AGE_DAYS

WITHHOLDING_ALERT = {"account": "Acme", "kind": "rows rejected", "withholds_advice": True}


@pytest.fixture
def make_messages(make_report):
    def create_messages(**arguments):
        report = make_report(**arguments)
        return MessageFormatter(report, report.number_formatter)

    return create_messages


def make_actions(*actions):
    return [{"action": action} for action in actions]


def make_summary(age_days):
    return {"last_date": date.today() - timedelta(days=age_days)}


@pytest.mark.parametrize(
    ("actions", "expected"),
    [
        (["raise", "stop", "stop", "lower", "refresh"], "Pause 2 ads, raise 1 budget, lower 1"),
        (["stop", "stop", "launch"], "Launch 1 ad, pause 2"),
        (["test"] * 1001, "Test 1,001 ads"),
        (["refresh"], "No ad to pause and no budget to change this week"),
    ],
)
def test_format_headline_counts_actions(make_messages, actions, expected):
    assert make_messages(actions=make_actions(*actions)).format_headline() == expected


@pytest.mark.parametrize(
    ("actions", "accounts", "expected"),
    [
        ([], ["Acme"], "Advice is withheld: rows rejected"),
        (["stop"], ["Acme"], "Pause 1 ad. Advice is withheld for some ads"),
        (["stop"], ["Acme", "Zen"], "Pause 1 ad. Advice is withheld for 1 account"),
    ],
)
def test_format_headline_states_withheld_advice(
    make_messages, make_segment, actions, accounts, expected
):
    messages = make_messages(
        actions=make_actions(*actions),
        segments=[make_segment(account=account) for account in accounts],
        account_alerts=[WITHHOLDING_ALERT],
    )
    assert messages.format_headline() == expected


def test_format_headline_puts_tracking_outage_before_actions(make_messages):
    alert = WITHHOLDING_ALERT | {"kind": "tracking stopped", "since": date(2026, 9, 5)}
    messages = make_messages(actions=make_actions("check"), alerts=[alert], account_alerts=[alert])
    assert (
        messages.format_headline() == "Tracking looks broken since 5 Sep 2026. Advice is withheld"
    )


@pytest.mark.parametrize(
    ("conversions", "expected"),
    [
        (0.0, "Nothing was bought: $4,000 has brought no conversions"),
        (None, "No ad to pause and no budget to change this week"),
    ],
)
def test_format_headline_distinguishes_zero_from_unreported_conversions(
    make_messages, make_segment, conversions, expected
):
    messages = make_messages(segments=[make_segment(conversions=conversions)])
    assert messages.format_headline() == expected


def test_describe_last_week_compares_with_forecast_and_lists_other_events(
    make_messages, make_segment, make_week
):
    messages = make_messages(
        summary={"last_date": date(2026, 9, 8), "week_conversions": 20.0, "week_revenue": 900.0},
        backtest_weeks=[make_week(as_of=date(2026, 9, 1), conversions=20.0)],
        segments=[make_segment(), make_segment(conversion_event="lead", week_conversions=1.0)],
    )
    assert messages.describe_last_week() == (
        "In the week to 8 Sep 2026, $1,000 bought 20 purchases at $50.00 each, worth $900. "
        "The forecast for that spend was 48, so the week was below its range of 40 to 60. "
        "Besides, $1,000 bought 1 lead at $1,000 each."
    )


@pytest.mark.parametrize(
    ("conversions", "age_days", "expected"),
    [
        (
            50,
            MAX_RESULT_AGE_DAYS,
            "Nothing looks broken: tracking, costs, large ads and downloads are as usual.",
        ),
        (39, 0, "No alert was raised, but last week was below its forecast range."),
        (61, 0, "No alert was raised, but last week was above its forecast range."),
        (
            50,
            30,
            "No alert was raised, but nothing is known of the 30 days since these results ended.",
        ),
        (
            39,
            30,
            "No alert was raised, but last week was below its forecast range, "
            "and nothing is known of the 30 days since these results ended.",
        ),
    ],
)
def test_describe_no_alerts_mentions_stale_results_and_missed_interval(
    make_messages, make_week, conversions, age_days, expected
):
    summary = make_summary(age_days)
    week = make_week(conversions=conversions, as_of=summary["last_date"] - timedelta(days=7))
    assert make_messages(summary=summary, backtest_weeks=[week]).describe_no_alerts() == expected


def test_describe_no_alerts_is_uncertain_without_backtest(make_messages):
    assert "too few days of results" in make_messages().describe_no_alerts()


@pytest.mark.parametrize(
    ("week_count", "deviance", "expected_ending"),
    [
        (2, 6.0, "That is too few weeks to be sure."),
        (3, 6.0, "well, with 40% less error than the average."),
        (3, 9.0, "a little, with 10% less error than the average."),
        (3, 11.0, "no better than the average, so move slowly."),
    ],
)
def test_describe_accuracy_grades_skill_score(
    make_messages, make_week, week_count, deviance, expected_ending
):
    messages = make_messages(backtest_weeks=[make_week(expected_deviance=deviance)] * week_count)
    assert messages.describe_accuracy().endswith(expected_ending)


@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        (make_summary(MAX_RESULT_AGE_DAYS), []),
        (
            make_summary(30),
            ["These results ended 30 days ago. Download the latest before you act."],
        ),
        (make_summary(30) | {"is_simulated": True}, []),
        (
            make_summary(30) | {"as_of": date(2026, 9, 5)},
            ["Built as on the evening of 5 Sep 2026, knowing nothing later."],
        ),
    ],
)
def test_list_notices_flags_stale_results_only_in_real_current_builds(
    make_messages, summary, expected
):
    assert make_messages(summary=summary).list_notices() == expected


def test_list_notices_reports_partial_day_and_largest_late_share(make_messages, make_segment):
    segments = [
        make_segment(partial_date=date(2026, 9, 5), provisional_share=0.03),
        make_segment(provisional_share=0.12),
    ]
    partial_day_notice, late_notice = make_messages(segments=segments).list_notices()
    assert partial_day_notice.startswith("5 Sep 2026 looks like a partial day.")
    assert "up to about 12% of last week's conversions" in late_notice


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (
            {"action": "raise", "account_current_budget": 500.0, "account_daily_budget": 562.5},
            "Set the daily budget from ₹500 to ₹562.50",
        ),
        ({"action": "lower", "budget_change": -0.2}, "Lower the budget by 20%"),
        (
            {"action": "test", "account_daily_budget": 900.0, "days": 1},
            "Test at ₹900 a day for 1 day",
        ),
        ({"action": "stop"}, "Pause"),
    ],
)
def test_format_instruction_uses_account_currency(make_messages, fields, expected):
    columns = ("account_current_budget", "account_daily_budget", "budget_change", "days")
    action = dict.fromkeys(columns) | {"account_currency": "INR"} | fields
    assert make_messages().format_instruction(action) == expected


@pytest.mark.parametrize(
    ("shares", "expected"),
    [
        ({"passed": 0.95, "lost": 0.05}, "Pause 1 ad"),
        (
            {"untested": 1.0},
            "Pause 1 ad. Only the clearest changes are listed: there is no backtest",
        ),
        ({"passed": 0.6, "lost": 0.4}, "Pause 1 ad. For 40% of the spend only the clearest"),
    ],
)
def test_format_headline_says_why_advice_is_limited(make_messages, shares, expected):
    summary = {"spend_share_by_advice_backtest": list(shares.items())}
    headline = make_messages(actions=make_actions("stop"), summary=summary).format_headline()
    assert headline.startswith(expected)
    assert ("." in headline) == ("." in expected)
