with

dimensions as (
    select * from {{ ref('preflight', 'int_ad_dimensions') }}
),

usable_sums as (
    select
        sheet_id,
        sum(rows_read) as rows_usable,
        sum(impressions) as impressions,
        sum(clicks) as clicks,
        sum(spend) as spend,
        list(distinct currency) filter (where currency is not null) as currencies
    from dimensions
    group by sheet_id
),

-- Identical total rows were aggregated, so dividing by their number restores one of them.
total_rows as (
    select
        sheet_id,
        impressions / period_count as impressions,
        clicks / period_count as clicks,
        spend / period_count as spend
    from {{ ref('preflight', 'stg_ad_dimensions') }}
    where row_status = 'total' and impressions is not null
),

-- Google adds totals for the account and for each network, so one matching total is enough.
total_checks as (
    select
        total_rows.sheet_id,
        bool_or(
            total_rows.impressions = usable_sums.impressions
            and (total_rows.clicks = usable_sums.clicks) is not false
            -- Each row's spend may be rounded by half a cent.
            and (abs(total_rows.spend - usable_sums.spend) <= 0.005 * (usable_sums.rows_usable + 1))
            is not false
        ) as total_matches,
        arg_min(
            format(
                'Mismatch: its total row says {} impressions, {} clicks and {} spent, '
                || 'but its rows add up to {}, {} and {}.',
                {% for relation in ['total_rows', 'usable_sums'] %}
                    {{ relation }}.impressions::bigint,
                    coalesce({{ relation }}.clicks::bigint::varchar, 'no'),
                    coalesce({{ relation }}.spend::decimal(38, 2)::varchar, 'nothing')
                    {{ ',' if not loop.last }}
                {% endfor %}
            ),
            abs(total_rows.impressions - usable_sums.impressions)
        ) as mismatch_message
    from total_rows
    inner join usable_sums on total_rows.sheet_id = usable_sums.sheet_id
    group by total_rows.sheet_id
),

-- Rows of a coarse report that a finer report covers completely
superseded_dimensions as (
    select dimensions.* from dimensions
    semi join {{ ref('preflight', 'int_report_hierarchy') }} as hierarchy
        on dimensions.ad_key = hierarchy.parent_key
    anti join {{ ref('preflight', 'fct_ad_metrics') }} as metrics
        on dimensions.ad_key = metrics.ad_key
),

repeated_rows as (
    select
        sheet_id,
        rows_read
    from {{ ref('preflight', 'int_metrics_overlapping') }}
    where is_restated
        and ad_key not in (select superseded_dimensions.ad_key from superseded_dimensions)
    union all
    select
        sheet_id,
        rows_read
    from superseded_dimensions
),

repeated_counts as (
    select
        sheet_id,
        sum(rows_read) as rows_repeated
    from repeated_rows
    group by sheet_id
),

excluded_counts as (
    select
        sheet_id,
        sum(rows_read) filter (where not is_rejected) as rows_skipped,
        sum(rows_read) filter (where is_rejected) as rows_rejected,
        bool_and(is_rejected or row_status = 'total') as has_only_errors_and_totals,
        min(line) filter (where is_rejected) as first_error_line,
        arg_min(row_status, line) filter (where is_rejected) as first_error_status,
        arg_min(error_message, line) filter (where is_rejected) as first_error_message
    from {{ ref('preflight', 'int_excluded_rows') }}
    group by sheet_id
),

sheet_summaries as (
    select
        sheets.*,
        usable_sums.* exclude (sheet_id),
        total_checks.total_matches,
        coalesce(excluded_counts.rows_rejected, 0) as rows_rejected,
        coalesce(repeated_counts.rows_repeated, 0) as rows_repeated,
        coalesce(excluded_counts.rows_skipped, 0)
        + coalesce(repeated_counts.rows_repeated, 0) as rows_skipped,
        -- One date out of range is a typo, but several suggest an unsupported date format.
        if(excluded_counts.first_error_status = 'date_out_of_range', 1, 0) as tolerated_error_count,
        sheets.shape = 'results'
        and usable_sums.sheet_id is null
        and excluded_counts.has_only_errors_and_totals
        and excluded_counts.rows_rejected > tolerated_error_count as is_unusable,
        -- A part is NULL, and so is omitted, where its count is NULL.
        concat_ws(
            ' ',
            sheets.message,
            if(total_checks.total_matches, null, total_checks.mismatch_message),
            format(
                '{} rows repeat a later or finer download, and count once.',
                repeated_counts.rows_repeated::bigint
            ),
            format(
                '{} rows could not be used, the first at line {}: {}.',
                excluded_counts.rows_rejected::bigint,
                excluded_counts.first_error_line,
                excluded_counts.first_error_message
            )
        ) as full_message
    from {{ ref('preflight', 'base_sheets') }} as sheets
    left join usable_sums on sheets.sheet_id = usable_sums.sheet_id
    left join total_checks on sheets.sheet_id = total_checks.sheet_id
    left join repeated_counts on sheets.sheet_id = repeated_counts.sheet_id
    left join excluded_counts on sheets.sheet_id = excluded_counts.sheet_id
),

file_summaries as (
    select
        file,
        case
            when bool_or(status = 'refused' or is_unusable) then 'refused'
            when bool_or(status = 'read') then 'read'
            else 'skipped'
        end as status,
        string_agg(nullif(full_message, ''), ' ' order by sheet_id) as message,
        min(source) as source,
        min(click_column) as click_column,
        bool_and(total_matches) as total_matches,
        {% for column in ['rows_read', 'rows_skipped', 'rows_rejected', 'rows_repeated'] %}
            coalesce(sum({{ column }}), 0)::bigint as {{ column }},
        {% endfor %}
        -- A history sheet that has the column but no usable rows contributes 0, not NULL.
        sum(
            coalesce(impressions, if(shape = 'results' and 'impressions' in fields, 0, null))
        )::bigint as impressions,
        sum(clicks)::bigint as clicks,
        sum(
            coalesce(
                spend, if(shape = 'results' and 'spend' in fields and rows_usable is null, 0, null)
            )
        ) as spend,
        list_sort(list_distinct(flatten(list(coalesce(currencies, [currency]))))) as currencies
    from sheet_summaries
    group by file
)

select
    file,
    status,
    message,
    source,
    impressions,
    clicks,
    click_column,
    if(len(currencies) > 1, null, round(spend, 2))::double as spend,
    nullif(array_to_string(currencies, ', '), '') as currency,
    total_matches,
    rows_read,
    rows_read - rows_skipped - rows_rejected as rows_kept,
    rows_skipped,
    rows_repeated,
    rows_rejected
from file_summaries
