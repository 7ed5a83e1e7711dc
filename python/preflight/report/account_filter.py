"""Filter the published tables to one account, and convert money to that account's currency."""

from duckdb import DuckDBPyConnection

from preflight.errors import PreflightError
from preflight.sql import Row, fetch_rows, quote_identifier, quote_string

# Queries for the tables that a filter on `account` does not cover. Any other table without that
# column becomes empty, so that it cannot leak another account's data. A branch with `where false`
# supplies the full list of columns.
_QUERY_OVERRIDES = {
    "account": """
        select * replace (
            $account as account_name,
            (select count(*) from published.table_a where account = $account) as past_ads,
            (select min(date) from published.table_a where account = $account) as first_date,
            (
                select max(last_date) from published.account_review where account = $account
            ) as last_date
        )
        from published.account
    """,
    # A `check` that several accounts share has no account, so each gets its own from its alerts.
    "actions": """
        from published.actions where account = $account and action <> 'check'
        union all by name
        select
            0 as priority, 'check' as action, account, platform, message as reason, money_at_stake,
            currency
        from published.account_alerts
        where account = $account
    """,
    "alerts": """
        from published.account_alerts where account = $account order by money_at_stake desc
    """,
    "backtest_weeks": """
        from published.backtest_weeks where false
        union all by name
        from published.backtest_accounts where account = $account
    """,
    "creative_scorecard": """
        select * replace (
            rank() over (partition by conversion_event order by rank) as rank,
            count(*) over (partition by conversion_event, rank) > 1 as is_tied
        )
        from published.creative_scorecard
        where account = $account
    """,
    "plan_advice": """
        from published.plan_advice where false
        union all by name
        select
            plan,
            sum(planned_budget) as planned_budget,
            sum(recommended_budget) as recommended_budget,
            greatest(sum(planned_budget - recommended_budget), 0) as held_back
        from published.plan_recommendation
        where account = $account
        group by plan
    """,
    # Titles and units only: the other columns describe models of all accounts.
    "task_status": """
        from published.task_status where false
        union all by name
        select task, title, unit, 'skipped' as status from published.task_status
    """,
}
# Columns that always hold an amount in the reporting currency
MONEY_COLUMNS = frozenset(
    {
        "baseline_daily_spend",
        "benchmark_cpa",
        "blended_cpa",
        "budget",
        "cpa",
        "cpa_high",
        "cpa_low",
        "cpc",
        "cpm",
        "current_budget",
        "daily_budget",
        "daily_spend",
        "expected_cpa",
        "expected_revenue",
        "expected_spend",
        "held_back",
        "marginal_cpa",
        "money_at_stake",
        "month_cpa",
        "other_spend",
        "planned_budget",
        "planned_daily_budget",
        "platform_revenue",
        "profit",
        "recommended_budget",
        "required_daily_spend",
        "revenue",
        "revenue_high",
        "revenue_low",
        "revenue_to_date",
        "running_daily_spend",
        "spend",
        "spend_to_date",
        "spend_to_judge",
        "spend_to_settle",
        "store_revenue",
        "target_cpa",
        "week_cpa",
        "week_revenue",
        "week_spend",
        "weekly_budget",
    }
)
# Columns that hold such an amount only if the row's `goal` or `task` is one of `_COST_TASKS`
FORECAST_COLUMNS = frozenset(
    {
        "baseline",
        "estimate",
        "estimate_high",
        "estimate_low",
        "floor",
        "goal_estimate",
        "goal_high",
        "goal_low",
        "goal_prediction",
        "observed",
        "prediction",
        "prediction_high",
        "prediction_low",
    }
)
_COST_TASKS = "('cpa', 'cpc', 'cpm', 'retained_installs')"
_ACCOUNTS_QUERY = """
    select distinct account, account_currency, exchange_rate
    from published.account_review
    where account is not null
    order by account
"""
_COLUMNS_QUERY = """
    select table_name, list(column_name)
    from duckdb_columns()
    where database_name = 'published'
    group by table_name
"""


def create_account_views(database: DuckDBPyConnection, account_name: str) -> None:
    """Create a view in `database` of each table of its attached database `published`.

    The views have only the rows of `account_name`, which is matched case-insensitively.
    """
    account = _find_account(database, account_name)
    for table, columns in database.sql(_COLUMNS_QUERY).fetchall():
        condition = "account = $account" if "account" in columns else "false"
        query = _QUERY_OVERRIDES.get(table, f"from published.{table} where {condition}")
        # A view cannot have bound parameters.
        query = query.replace("$account", quote_string(account["account"]))
        select_list = ", ".join(_build_select_item(column, columns, account) for column in columns)
        database.execute(f"create view {table} as select {select_list} from ({query})")


def _find_account(database: DuckDBPyConnection, account_name: str) -> Row:
    accounts = fetch_rows(database, _ACCOUNTS_QUERY)
    for account in accounts:
        if account["account"].casefold() == account_name.strip().casefold():
            return account
    valid_names = ", ".join(account["account"] for account in accounts) or "none"
    raise PreflightError(f'There is no account "{account_name}". History has: {valid_names}.')


def _build_select_item(column: str, table_columns: list[str], account: Row) -> str:
    """Return the SQL that selects `column`, converted to the currency of `account`."""
    if column == "currency" and account["account_currency"]:
        return f"{quote_string(account['account_currency'])} as currency"
    # The value of one unit of the account's currency in the reporting currency
    exchange_rate = f"{account['exchange_rate']!r}::double"
    if column in MONEY_COLUMNS:
        return f"{column} / {exchange_rate} as {column}"
    if "previous_value" in table_columns and column in ("previous_value", "value", "contribution"):
        return f"{column} / if(metric = 'cpa', {exchange_rate}, 1) as {column}"
    task_column = next((name for name in ("goal", "task") if name in table_columns), None)
    if column in FORECAST_COLUMNS and task_column:
        return f"{column} / if({task_column} in {_COST_TASKS}, {exchange_rate}, 1) as {column}"
    return quote_identifier(column)
