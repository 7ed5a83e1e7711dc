{% set metrics = preflight.get_loaded_metrics() %}
{% set non_additive_metrics = preflight.get_non_additive_metrics() %}

{#- Daily spend is rounded to cents, so a residual below this amount per day is rounding error. #}
{% set daily_spend_tolerance = 0.005 %}

with

latest_metrics as (
    {{ preflight.select_latest_metrics(ref('preflight', 'int_metrics_overlapping')) }}
),

periods as materialized (
    select
        *,
        {{ preflight.get_period_start('latest_metrics') }} as first_day,
        {{ preflight.get_period_end('latest_metrics') }} as last_day,
        last_day - first_day + 1 as day_count,
        hash(ad_key, period_start, period_end) as period_key
    from latest_metrics
),

-- Of two overlapping periods from different exports, the shorter one is the part and the longer
-- one is the total. If their lengths are equal, the part is the one from the later export.
overlapping_pairs as (
    select
        totals.period_key as total_key,
        parts.period_key as part_key
    from periods as totals
    inner join periods as parts
        on totals.ad_key = parts.ad_key
            and totals.last_day >= parts.first_day
            and totals.first_day <= parts.last_day
    where
        totals.day_count > 1
        and (parts.day_count, totals.export_order) < (totals.day_count, parts.export_order)
        and not list_has_any(totals.export_names, parts.export_names)
),

unpivoted as (
    select * from (
        select * from periods
        where period_key in (
                select unnest([pairs.total_key, pairs.part_key]) from overlapping_pairs as pairs
            )
    ) unpivot (amount for metric in ({{ metrics | join(', ') }}))
),

-- Each part is prorated to its days within the total, excluding days that a preceding part covers.
prorated_parts as (
    select
        pairs.total_key,
        totals.metric,
        parts.export_order,
        greatest(totals.first_day, 1 + max(parts.last_day) over preceding_parts)
            as first_uncovered_day,
        greatest(first_uncovered_day, parts.first_day) as first_covered_day,
        least(totals.last_day, parts.last_day) as last_covered_day,
        greatest(last_covered_day - first_covered_day + 1, 0) as covered_day_count,
        first_covered_day > first_uncovered_day and covered_day_count > 0 as follows_gap,
        parts.amount::double * covered_day_count / parts.day_count as amount
    from overlapping_pairs as pairs
    inner join unpivoted as totals on pairs.total_key = totals.period_key
    inner join unpivoted as parts
        on pairs.part_key = parts.period_key and totals.metric = parts.metric
    window preceding_parts as (
        partition by pairs.total_key, totals.metric
        order by parts.first_day asc, parts.last_day desc
        rows between unbounded preceding and 1 preceding
    )
),

part_sums as (
    select
        total_key,
        metric,
        {{ preflight.sum_exactly('amount') }} as amount,
        sum(covered_day_count) as covered_day_count,
        min(export_order) as export_order,
        max(last_covered_day) as last_covered_day,
        min(first_uncovered_day) filter (where follows_gap) as first_gap_day,
        max(first_covered_day - 1) filter (where follows_gap) as last_gap_day
    from prorated_parts
    group by total_key, metric
),

-- The residual is the total minus its parts, dated from the first to the last uncovered day.
residuals as (
    select
        totals.ad_key,
        totals.period_key,
        totals.metric,
        parts.last_covered_day < totals.last_day as has_trailing_gap,
        case
            when totals.period_start is null then null
            when parts.first_gap_day is not null then parts.first_gap_day
            when has_trailing_gap then parts.last_covered_day + 1
            else totals.period_start
        end as residual_start,
        case
            when totals.period_end is null then null
            when has_trailing_gap then totals.period_end
            else coalesce(parts.last_gap_day, totals.period_end)
        end as residual_end,
        case
            when parts.amount is null then totals.amount
            when list_contains({{ non_additive_metrics }}::varchar[], totals.metric) then null
            -- Later exports that cover every day replace the total.
            when
                parts.covered_day_count >= totals.day_count
                and parts.export_order > totals.export_order
                then 0
            when
                totals.metric = 'spend'
                and totals.amount - parts.amount
                <= {{ daily_spend_tolerance }} * parts.covered_day_count
                then 0
            else greatest(totals.amount - parts.amount, 0)
        end::decimal(18, 5) as residual
    from unpivoted as totals
    left join part_sums as parts
        on totals.period_key = parts.total_key and totals.metric = parts.metric
    where totals.period_key in (select pairs.total_key from overlapping_pairs as pairs)
),

deduplicated as (
    select
        ad_key,
        period_start,
        period_end,
        {{ metrics | join(', ') }}
    from periods
    where period_key not in (select pairs.total_key from overlapping_pairs as pairs)
    union all
    select
        ad_key,
        residual_start as period_start,
        residual_end as period_end,
        {% for metric in metrics %}
            sum(residual) filter (where metric = '{{ metric }}')
                as {{ metric }}{% if not loop.last %},{% endif %}
        {% endfor %}
    from residuals
    group by ad_key, period_key, residual_start, residual_end
    having max(residual) > 0
)

select
    ad_key,
    period_start,
    period_end,
    {% for metric in metrics %}
        {{ preflight.aggregate_metric(metric) }} as {{ metric }}{% if not loop.last %},{% endif %}
    {% endfor %}
from deduplicated
group by ad_key, period_start, period_end
