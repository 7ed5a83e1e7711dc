"""Load the query results that the HTML report, the workbook, the digest and the terminal share."""

from dataclasses import dataclass, fields
from datetime import date
from functools import cached_property
from importlib.resources import files
from itertools import islice

from duckdb import DuckDBPyConnection

from preflight.report.backtest_summary import BacktestSummary, summarize_backtest
from preflight.report.formats import NumberFormatter
from preflight.sql import Row, fetch_rows

# Results that ended more than this many days ago are stale.
MAX_RESULT_AGE_DAYS = 10
MAX_SECONDARY_EVENTS = 2


def read_query(name: str) -> str:
    """Return the SQL in queries/<name>.sql."""
    return (files(__package__) / "queries" / f"{name}.sql").read_text("utf-8")


@dataclass(frozen=True)
class ReportData:
    """The report's data. Each field holds the rows of the query of the same name in queries/.

    The primary event is the conversion event with the most spend. A segment is one account with
    one conversion event.
    """

    account_alerts: list[Row]
    actions: list[Row]
    ad_budgets: list[Row]
    ad_comparisons: list[Row]
    ad_coverage: list[Row]
    ads: list[Row]
    alerts: list[Row]
    backtest_accounts: list[Row]
    backtest_weeks: list[Row]
    blended_weeks: list[Row]
    briefs: list[Row]
    budget_curve_points: list[Row]
    budgets: list[Row]
    calendar_events: list[Row]
    candidates: list[Row]
    click_metrics: list[Row]
    coverage: list[Row]
    creatives: list[Row]
    daily_results: list[Row]
    data_gaps: list[Row]
    findings: list[Row]
    funnel_steps: list[Row]
    input_files: list[Row]
    marginal_returns: list[Row]
    metric_changes: list[Row]
    next_week: list[Row]
    pacing: list[Row]
    past_actions: list[Row]
    past_plans: list[Row]
    plans: list[Row]
    rejected_rows: list[Row]
    segments: list[Row]
    summary_rows: list[Row]
    tasks: list[Row]

    @classmethod
    def from_database(cls, database: DuckDBPyConnection) -> ReportData:
        """Run every query on `database`, which must have the published tables."""
        names = [field.name for field in fields(cls)]
        return cls(**{name: fetch_rows(database, read_query(name)) for name in names})

    @property
    def summary(self) -> Row:
        """The row of the `account` table, with counts and the primary event's last week."""
        return self.summary_rows[0]

    @cached_property
    def number_formatter(self) -> NumberFormatter:
        """The formatter for the report's currency and tasks."""
        task_units = {task["task"]: task["unit"] for task in self.tasks}
        return NumberFormatter(self.summary["currency"], task_units)

    @cached_property
    def backtest(self) -> BacktestSummary | None:
        """The backtest summary of the primary event, if any week can be evaluated."""
        primary_event = self.summary["primary_event"]
        return summarize_backtest(
            [week for week in self.backtest_weeks if week["conversion_event"] == primary_event]
        )

    @property
    def last_backtest_week(self) -> Row | None:
        """The primary event's backtest of the last seven days, if all accounts end on one date."""
        if self.backtest is None or self.has_different_last_dates:
            return None
        for week in self.backtest.weeks:
            if (self.summary["last_date"] - week["as_of"]).days == 7:
                return week
        return None

    @property
    def secondary_event_totals(self) -> dict[str | None, Row]:
        """Last week's totals by event, for the largest running events after the primary one."""
        totals_by_event: dict[str | None, Row] = {}
        for segment in self.segments:
            event = segment["conversion_event"]
            if not segment["running_ads"] or event == self.summary["primary_event"]:
                continue
            totals = totals_by_event.setdefault(event, {})
            for metric in ("spend", "clicks", "conversions"):
                if (value := segment[f"week_{metric}"]) is not None:
                    totals[metric] = totals.get(metric, 0) + value
        return dict(islice(totals_by_event.items(), MAX_SECONDARY_EVENTS))

    @cached_property
    def has_multiple_accounts(self) -> bool:
        """Whether the segments belong to more than one account."""
        return len({segment["account"] for segment in self.segments}) > 1

    @property
    def has_different_last_dates(self) -> bool:
        """Whether the segments that spent in their last week end on different dates."""
        return len({segment["last_date"] for segment in self.segments if segment["week_spend"]}) > 1

    @property
    def has_zero_conversions(self) -> bool:
        """Whether conversions are reported, and are zero in every segment."""
        return {segment["conversions"] for segment in self.segments} - {None} == {0}

    @property
    def stale_age_days(self) -> int | None:
        """The age of the results in days if it exceeds `MAX_RESULT_AGE_DAYS`, and None otherwise.

        This is the only use of today's date. It changes messages, and never a recommendation.
        """
        summary = self.summary
        if not summary["last_date"] or summary["as_of"] or summary["is_simulated"]:
            return None
        age_days = (date.today() - summary["last_date"]).days
        return age_days if age_days > MAX_RESULT_AGE_DAYS else None

    @property
    def recommended_changes(self) -> list[Row]:
        """The actions that change an ad or a budget."""
        return [action for action in self.actions if action["level"]]
