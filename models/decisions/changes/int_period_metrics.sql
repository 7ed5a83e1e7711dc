{% set metric_names = ['spend', 'impressions', 'clicks', 'conversions', 'revenue'] %}

with periods as (
    select
        ads.*,
        periods.period,
        if(period = 'week', last_complete_day - 6, date_trunc('month', last_complete_day)::date)
            as start_date,
        if(period = 'week', start_date - 7, (start_date - interval 1 month)::date)
            as previous_start_date
    from {{ ref('preflight', 'dim_ads') }} as ads
    cross join (values ('week'), ('month')) as periods (period)
    where not ads.is_external and {{ preflight.has_time_series('ads.account') }}
)

select
    periods.ad_key,
    periods.period,
    hash(periods.account, periods.network, periods.conversion_event, periods.period)
        as comparison_id,
    {% for column in [
        'account', 'network', 'conversion_event', 'ad_id', 'ad_name', 'campaign_id',
        'campaign_name', 'start_date', 'last_complete_day',
    ] %}
        min(periods.{{ column }}) as {{ column }},
    {% endfor %}
    {% for metric in metric_names %}
        {{ preflight.sum_exactly('if(period_start < start_date, metrics.' ~ metric ~ ', 0)') }}
            as {{ metric }}_0,
        {{ preflight.sum_exactly('if(period_start < start_date, 0, metrics.' ~ metric ~ ')') }}
            as {{ metric }}_1{% if not loop.last %},{% endif %}
    {% endfor %}
from periods
inner join {{ ref('preflight', 'fct_ad_metrics') }} as metrics on periods.ad_key = metrics.ad_key
where period_start >= previous_start_date and period_end <= last_complete_day
    -- A row that spans both periods belongs to neither.
    and (period_start >= start_date or period_end < start_date)
    and metrics.conversions is not null
group by periods.ad_key, periods.period, comparison_id
