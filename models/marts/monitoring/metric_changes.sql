{% set funnel_drivers = {
    'spend_to_impressions': 'CPM',
    'spend_to_clicks': 'CPC',
    'spend_to_conversions': 'CPA',
    'impressions_to_clicks': 'CTR',
    'impressions_to_conversions': 'conversions per impression',
    'clicks_to_conversions': 'conversion rate',
    'conversions_to_outcome': 'order value',
} %}
{#- Revenue varies more than its count of orders does. -#}
{% set revenue_dispersion = 1.5 %}

select
    account,
    network as platform,
    conversion_event,
    period,
    start_date,
    end_date,
    metric,
    if(metric = 'cpa', 1 / efficiency_0, efficiency_0) as previous_value,
    if(metric = 'cpa', 1 / efficiency_1, efficiency_1) as value,
    abs(ln(efficiency_1 / efficiency_0)) < 1.96 * sqrt(
        if(metric = 'cpa', 1, {{ revenue_dispersion }}) * (1 / conversions_0 + 1 / conversions_1)
    ) as is_within_chance,
    dimension,
    case drivers.kind
        {% for kind, driver in funnel_drivers.items() %}
            when '{{ kind }}' then '{{ driver }}'
        {% endfor %}
        else concat(
                coalesce(entity_name, entity_id, 'No campaign'),
                -- Names repeat, so the id tells them apart.
                if(
                    count(distinct entity_id)
                        over (partition by comparison_id, metric, dimension, entity_name)
                    > 1 and entity_name is not null,
                    ' (' || entity_id || ')',
                    ''
                ),
                ': ', {{ preflight.format_code('drivers.kind') }}
            )
    end as driver,
    if(dimension = 'funnel', null, {{ preflight.format_code('drivers.kind') }}) as kind,
    entity_id,
    if(starts_with(drivers.kind, 'spend_to'), 1 / rate_ratio, rate_ratio) - 1 as rate_change,
    efficiency_change * if(metric = 'cpa', -1 / (efficiency_0 * efficiency_1), 1) as contribution,
    spend_1 as spend,
    {{ preflight.get_reporting_currency() }} as currency
from {{ ref('preflight', 'int_change_drivers') }} as drivers
order by
    account asc, platform asc, conversion_event asc, period desc, metric asc, dimension asc,
    abs(contribution) desc
