"""Filtering the published tables to one account."""

import duckdb
import pytest

from preflight.errors import PreflightError
from preflight.report.account_filter import create_account_views

# The reporting currency is USD. The second account has a quote in its name, and spends INR.
PUBLISHED_TABLES = """
    attach ':memory:' as published;
    create table published.account_review as from (
        values ('Acme', 'USD', 1.0::double), ('Zen''s', 'INR', 0.01)
    ) as accounts (account, account_currency, exchange_rate);
    create table published.running_ads as from (
        values
            ('Acme', 'a1', 'USD', 10.0::double, 'cpa', 5.0::double),
            ('Zen''s', 'z1', 'USD', 20, 'cpa', 4),
            ('Zen''s', 'z2', 'USD', 30, 'ctr', 0.02)
    ) as ads (account, ad_id, currency, daily_spend, goal, goal_estimate);
    create table published.creative_scorecard as from (
        values
            ('Acme', 'a3', 'purchase', 1, true),
            ('Zen''s', 'z3', 'purchase', 1, true),
            ('Zen''s', 'z4', 'purchase', 3, false)
    ) as candidates (account, ad_id, conversion_event, rank, is_tied);
    create table published.ingest_files as select 'history/acme.csv' as file;
"""


@pytest.fixture(scope="module")
def database():
    with duckdb.connect() as database:
        database.execute(PUBLISHED_TABLES)
        create_account_views(database, " zen's ")
        yield database


def test_create_account_views_filters_rows_and_converts_only_money(database):
    rows = database.sql("select * exclude (account) from running_ads order by ad_id").fetchall()
    assert rows == [("z1", "INR", 2000, "cpa", 400), ("z2", "INR", 3000, "ctr", 0.02)]


def test_create_account_views_ranks_candidates_within_account(database):
    rows = database.sql("select ad_id, rank, is_tied from creative_scorecard order by 1").fetchall()
    assert rows == [("z3", 1, False), ("z4", 2, False)]


def test_create_account_views_empties_table_without_account_column(database):
    assert database.sql("from ingest_files").fetchall() == []


def test_create_account_views_lists_valid_names_for_unknown_account(database):
    with pytest.raises(PreflightError, match=r"no account \"Orbit\"\. History has: Acme, Zen's"):
        create_account_views(database, "Orbit")
