"""The sentences that the HTML report, the digest and the terminal summary share."""

from collections import Counter
from dataclasses import dataclass, replace
from math import isclose
from operator import itemgetter

from preflight.report.backtest_summary import compare_with_interval
from preflight.report.formats import (
    NumberFormatter,
    format_date,
    format_event,
    format_name,
    pluralize_noun,
)
from preflight.report.report_data import ReportData
from preflight.sql import Row

# The actions that the headline counts, in its order, and what each applies to
_HEADLINE_NOUNS = {"launch": "ad", "stop": "ad", "test": "ad", "raise": "budget", "lower": "budget"}
# Why advice is limited, by the `advice_backtest` of `running_ads`
_CAUTION_REASONS = {
    "lost": "such advice would have lost in the backtest",
    "untested": "there is no backtest yet",
}
# The shares of running spend from which the headline says that some, or all, advice is limited
MIN_CAUTION_SPEND_SHARE = 0.1
FULL_CAUTION_SPEND_SHARE = 0.9
_WEEKLY_METRICS = ("spend", "clicks", "conversions", "revenue")
# The fraction of last week's conversions that must be unreported for a notice
MIN_PROVISIONAL_SHARE = 0.02
# With fewer backtest weeks, the per-ad skill score is not reported.
MIN_BACKTEST_WEEKS = 3
# The per-ad skill scores from which the forecast ranks ads "a little" and "well"
LOW_SKILL_SCORE = 0.05
HIGH_SKILL_SCORE = 0.25


@dataclass(frozen=True)
class MessageFormatter:
    """Describes `report` for a media buyer, with numbers formatted by `numbers`."""

    report: ReportData
    numbers: NumberFormatter

    def format_headline(self) -> str:
        """Return the report's title, which also states whether any alert withholds advice."""
        report = self.report
        headline = self._describe_tracking_failure() or self._describe_action_counts()
        withholding_alerts = [alert for alert in report.account_alerts if alert["withholds_advice"]]
        if not withholding_alerts:
            sentences = [headline or self._describe_no_actions(), self._describe_caution()]
            return ". ".join(filter(None, sentences))
        notice = "Advice is withheld"
        if report.has_multiple_accounts:
            account_count = len({alert["account"] for alert in withholding_alerts})
            notice += f" for {account_count} {pluralize_noun('account', account_count)}"
        elif self._count_headline_actions():
            notice += " for some ads"
        if headline:
            return f"{headline}. {notice}"
        return f"{notice}: {withholding_alerts[0]['kind']}"

    def describe_last_week(self) -> str:
        """Return last week's results: the primary event against its forecast, then the others."""
        report = self.report
        summary = report.summary
        backtest_week = report.last_backtest_week
        if not summary["week_spend"] or not report.daily_results:
            return "History shows no recent week. Download results by day to see one here."
        last_date = format_date(summary["last_date"])
        if report.has_different_last_dates:
            period = f"In each account's last week, to {last_date} at the latest"
        else:
            period = f"In the week to {last_date}"
        totals = {metric: summary[f"week_{metric}"] for metric in _WEEKLY_METRICS}
        sentences = [f"{period}, {self._describe_totals(totals, summary['primary_event'])}."]
        # The forecast is of that spend only if the backtest covered the same days and ads.
        if backtest_week and isclose(backtest_week["spend"], totals["spend"], rel_tol=0.01):
            sentences.append(self._compare_with_forecast(backtest_week))
        secondary_clauses = [
            self._describe_totals(event_totals, event)
            for event, event_totals in report.secondary_event_totals.items()
        ]
        if secondary_clauses:
            sentences.append(f"Besides, {' and '.join(secondary_clauses)}.")
        return " ".join(sentences)

    def describe_cpa_change(self) -> str | None:
        """Return why last week's CPA moved in the segment with the most spend, if it is known."""
        drivers = [
            row
            for row in self.report.metric_changes
            if (row["period"], row["metric"], row["dimension"]) == ("week", "cpa", "funnel")
        ]
        if not drivers:
            return None
        row = drivers[0]
        account = row["account"] if self.report.has_multiple_accounts else None
        scope = " ".join(filter(None, [account, row["platform"]]))
        previous_cpa, cpa = map(self.numbers.format_money, (row["previous_value"], row["value"]))
        sentence = f"CPA{f' on {scope}' if scope else ''} went from {previous_cpa} to {cpa}"
        if row["is_within_chance"]:
            return f"{sentence}, which is within chance."
        segment = itemgetter("account", "platform", "conversion_event")
        leader = max(
            (driver for driver in drivers if segment(driver) == segment(row)),
            key=lambda driver: driver["contribution"] * (row["value"] - row["previous_value"]),
        )
        if leader["driver"] == "CPA":
            return f"{sentence}."
        change = leader["rate_change"]
        verb = "rose" if change > 0 else "fell"
        return f"{sentence}, mostly because {leader['driver']} {verb} {abs(change):.0%}."

    def describe_pacing(self) -> str | None:
        """Return how the largest plan in progress, or else the month, is expected to end."""
        row = next((row for row in self.report.pacing if row["expected_conversions"]), None)
        if row is None:
            return None
        format_money, format_count = self.numbers.format_money, self.numbers.format_count
        budget = f" of {format_money(row['budget'])}" if row["budget"] else ""
        event = format_event(row["conversion_event"], round(row["expected_conversions"]))
        return (
            f"{format_name(row['plan'])} has spent {format_money(row['spend_to_date'])}{budget}, "
            f"and at {format_money(row['required_daily_spend'])} a day should reach "
            f"{format_count(row['expected_conversions'])} {event} by "
            f"{format_date(row['end_date'])} ({format_count(row['conversions_low'])} to "
            f"{format_count(row['conversions_high'])})."
        )

    def describe_no_alerts(self) -> str:
        """Return the answer to "Is anything broken?" for a report that has no alert."""
        report = self.report
        if report.has_zero_conversions:
            return "No ad has a conversion. Check the tracking before you spend more."
        caveats = []
        if week := report.last_backtest_week:
            comparison = compare_with_interval(week)
            if comparison in ("below", "above"):
                caveats.append(f"last week was {comparison} its forecast range")
        if age_days := report.stale_age_days:
            caveats.append(f"nothing is known of the {age_days:,} days since these results ended")
        if caveats:
            return f"No alert was raised, but {', and '.join(caveats)}."
        if not report.backtest_weeks:
            return "Nothing looks broken, though there are too few days of results to be sure."
        return "Nothing looks broken: tracking, costs, large ads and downloads are as usual."

    def describe_accuracy(self) -> str:
        """Return the backtest's error, interval coverage and per-ad skill score."""
        backtest = self.report.backtest
        if backtest is None:
            return (
                "Not tested on your own weeks yet: that takes 17 days of conversions by day. "
                "Until then, go by the ranges."
            )
        week_count = len(backtest.weeks)
        period = f"{week_count} weeks" if week_count > 1 else "week"
        sentences = [
            f"Replayed on your last {period}, the forecast of a week's total missed by "
            f"{backtest.forecast_error:.0%}, against {backtest.baseline_error:.0%} for going by "
            "your average CPA."
        ]
        if backtest.covered_week_count is not None:
            sentences.append(f"Its range held in {backtest.covered_week_count} of {week_count}.")
        if week_count < MIN_BACKTEST_WEEKS:
            sentences.append("That is too few weeks to be sure.")
        elif backtest.ad_skill_score is not None:
            sentences.append(_describe_skill_score(backtest.ad_skill_score))
        return " ".join(sentences)

    def describe_advice_gain(self) -> str | None:
        """Return what following the backtest's advice would have gained or lost, if it had any."""
        backtest = self.report.backtest
        if backtest is None or not backtest.mean_verdict_gain:
            return None
        gain = backtest.mean_verdict_gain
        return (
            "Had you followed the advice in each replayed week, the same money would have bought "
            f"about {abs(gain):.1%} {'more' if gain > 0 else 'less'}."
        )

    def format_instruction(self, action: Row) -> str:
        """Return what `action` tells the buyer to do on the platform.

        Amounts are in the account's currency, in which the user enters them there.
        """
        formatter = replace(self.numbers, currency=action["account_currency"])
        verb = _get_verb(action["action"]).capitalize()
        current_budget, new_budget = (
            action["account_current_budget"],
            action["account_daily_budget"],
        )
        if current_budget and new_budget:
            amounts = " to ".join(map(formatter.format_budget, (current_budget, new_budget)))
            return f"Set the daily budget from {amounts}"
        if action["budget_change"]:
            return f"{verb} the budget by {abs(action['budget_change']):.0%}"
        if action["days"] and new_budget:
            period = f"{action['days']} {pluralize_noun('day', action['days'])}"
            return f"{verb} at {formatter.format_money(new_budget)} a day for {period}"
        return verb

    def format_breadcrumb(self, action: Row) -> str:
        """Return the account and the parent of what `action` changes, since names repeat."""
        account = action["account"] if self.report.has_multiple_accounts else None
        parents = {"ad": action["ad_set"] or action["campaign"], "ad_set": action["campaign"]}
        names = [account, parents.get(action["level"])]
        return " › ".join(name for name in names if name and name != action["name"])

    def list_notices(self) -> list[str]:
        """Return the notices about results that are historical, stale or incomplete."""
        report = self.report
        notices = []
        if as_of := report.summary["as_of"]:
            notices.append(
                f"Built as on the evening of {format_date(as_of)}, knowing nothing later."
            )
        if age_days := report.stale_age_days:
            notices.append(
                f"These results ended {age_days:,} days ago. Download the latest before you act."
            )
        partial_dates = sorted({segment["partial_date"] for segment in report.segments} - {None})
        if partial_dates:
            notices.append(
                f"{' and '.join(map(format_date, partial_dates))} looks like a partial day. "
                "It counts in totals, but not in last week or in any forecast."
            )
        provisional_share = max(
            (segment["provisional_share"] or 0 for segment in report.segments), default=0
        )
        if provisional_share >= MIN_PROVISIONAL_SHARE:
            notices.append(
                f"The last days may be incomplete: up to about {provisional_share:.0%} of last "
                "week's conversions may still be reported late. Forecasts allow for that."
            )
        return notices

    def _describe_tracking_failure(self) -> str | None:
        report = self.report
        if report.has_zero_conversions:
            spend = sum(segment["spend"] or 0 for segment in report.segments)
            amount = self.numbers.format_money(spend)
            return f"Nothing was bought: {amount} has brought no conversions"
        # With several accounts, the headline counts those whose advice is withheld.
        for alert in [] if report.has_multiple_accounts else report.alerts:
            if alert["kind"] == "tracking stopped" and alert["withholds_advice"]:
                return f"Tracking looks broken since {format_date(alert['since'])}"
        return None

    def _count_headline_actions(self) -> dict[str, int]:
        counts = Counter(row["action"] for row in self.report.actions)
        return {action: counts[action] for action in _HEADLINE_NOUNS if counts[action]}

    def _describe_action_counts(self) -> str:
        clauses = []
        previous_noun = None
        for action, count in self._count_headline_actions().items():
            noun = _HEADLINE_NOUNS[action]
            suffix = "" if noun == previous_noun else f" {pluralize_noun(noun, count)}"
            clauses.append(f"{_get_verb(action)} {count:,}{suffix}")
            previous_noun = noun
        return ", ".join(clauses).capitalize()

    def _describe_caution(self) -> str | None:
        """Return why only the clearest changes are advised, if that affects much of the spend."""
        all_shares = dict(self.report.summary["spend_share_by_advice_backtest"] or {})
        shares = {code: all_shares.get(code, 0) for code in _CAUTION_REASONS}
        total_share = sum(shares.values())
        if total_share < MIN_CAUTION_SPEND_SHARE:
            return None
        reason = _CAUTION_REASONS[max(shares, key=shares.__getitem__)]
        if total_share >= FULL_CAUTION_SPEND_SHARE:
            return f"Only the clearest changes are listed: {reason}"
        return f"For {total_share:.0%} of the spend only the clearest changes are listed: {reason}"

    def _describe_no_actions(self) -> str:
        summary = self.report.summary
        if summary["scored_impression_count"] and not self.report.segments:
            return f"{summary['scored_impression_count']:,} impressions scored"
        if summary["running_ads"]:
            return "No ad to pause and no budget to change this week"
        return "No ad is running"

    def _describe_totals(self, totals: Row, conversion_event: str | None) -> str:
        format_money = self.numbers.format_money
        format_count = self.numbers.format_count
        spend = totals.get("spend")
        conversions = totals.get("conversions")
        if conversions is None:
            return f"{format_money(spend)} bought {format_count(totals.get('clicks'))} clicks"
        noun = format_event(conversion_event, conversions)
        clause = f"{format_money(spend)} bought {format_count(conversions)} {noun}"
        if spend and conversions:
            clause += f" at {format_money(spend / conversions)} each"
        if revenue := totals.get("revenue"):
            clause += f", worth {format_money(revenue)}"
        return clause

    def _compare_with_forecast(self, week: Row) -> str:
        format_count = self.numbers.format_count
        clause = f"The forecast for that spend was {format_count(week['expected_conversions'])}"
        if comparison := compare_with_interval(week):
            low = format_count(week["conversions_low"])
            high = format_count(week["conversions_high"])
            clause += f", so the week was {comparison} its range of {low} to {high}"
        return f"{clause}."


def _get_verb(action: str) -> str:
    """Return the word that the platforms use for `action`."""
    return "pause" if action == "stop" else action


def _describe_skill_score(skill_score: float) -> str:
    if skill_score < LOW_SKILL_SCORE:
        return "It told single ads apart no better than the average, so move slowly."
    degree = "well" if skill_score >= HIGH_SKILL_SCORE else "a little"
    return f"It told single ads apart {degree}, with {skill_score:.0%} less error than the average."
