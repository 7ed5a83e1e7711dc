with

sheet_segments as (
    select
        dimensions.sheet_id,
        dimensions.file,
        dimensions.account,
        dimensions.network,
        min(dimensions.rate) as rate,
        (sum(dimensions.spend) / sum(dimensions.rows_read))::double as mean_row_spend,
        max(coverage.last_complete_day) as last_complete_day
    from {{ ref('preflight', 'int_ad_dimensions') }} as dimensions
    inner join {{ ref('preflight', 'int_exports') }} as exports
        on dimensions.sheet_id = exports.sheet_id
    inner join {{ ref('preflight', 'int_report_coverage') }} as coverage
        on (dimensions.account, dimensions.network)
            is not distinct from (coverage.account, coverage.network)
    -- Only the latest exports count, because they supersede the rejected rows of earlier ones.
    where not dimensions.is_external and exports.last_day >= coverage.last_complete_day
    group by all
),

rejected_rows as (
    select
        metrics.sheet_id,
        metrics.line,
        nullif(metrics.account, '') as account,
        metrics.period_end,
        if(metrics.spend >= 0, metrics.spend, null)::double as spend
    from {{ ref('preflight', 'stg_ad_metrics') }} as metrics
    semi join {{ ref('preflight', 'int_excluded_rows') }} as excluded_rows
        on metrics.sheet_id = excluded_rows.sheet_id and metrics.line = excluded_rows.line
    -- The daily rows are scanned only if some row was rejected.
    where {{ preflight.has_rows(ref('preflight', 'stg_ad_dimensions'), 'is_rejected') }}
),

rejected_accounts as (
    select distinct
        sheet_id,
        account
    from rejected_rows
    where account is not null
),

-- An account whose rows were all rejected is not in `sheet_segments`, so it uses its sheet's.
segments as (
    select * from sheet_segments
    union all
    select
        sheet_segments.sheet_id,
        sheet_segments.file,
        rejected_accounts.account,
        min(sheet_segments.network) as network,
        min(sheet_segments.rate) as rate,
        min(sheet_segments.mean_row_spend) as mean_row_spend,
        max(sheet_segments.last_complete_day) as last_complete_day
    from rejected_accounts
    inner join sheet_segments on rejected_accounts.sheet_id = sheet_segments.sheet_id
    group by all
    having not bool_or(
            {{ preflight.is_same_account('rejected_accounts.account', 'sheet_segments.account') }}
        )
),

-- Unparsable spend is imputed with the mean. A row without an account is split equally among its
-- sheet's segments. A row without a valid date is assumed to be in the last week.
allocated as (
    select
        segments.*,
        coalesce(rejected_rows.spend, segments.mean_row_spend) * segments.rate
        / count(*) over (partition by rejected_rows.sheet_id, rejected_rows.line) as spend
    from rejected_rows
    inner join segments
        on rejected_rows.sheet_id = segments.sheet_id
            and {{ preflight.is_same_account('rejected_rows.account', 'segments.account') }}
    where (rejected_rows.period_end > segments.last_complete_day - 7) is not false
        or rejected_rows.period_end < date '2000-01-01'
)

select
    account,
    network,
    file,
    max(last_complete_day) as last_complete_day,
    {{ preflight.sum_exactly('spend') }} as spend
from allocated
group by account, network, file
