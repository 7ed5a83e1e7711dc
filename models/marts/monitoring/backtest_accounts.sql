select
    as_of,
    account,
    conversion_event,
    {% for column in ['conversions', 'expected_conversions', 'average_conversions', 'spend'] %}
        {{ preflight.sum_exactly(column) }} as {{ column }},
    {% endfor %}
    {{ preflight.sum_exactly('last_week_conversions') }} as last_week_conversions,
    {% for method in ['expected', 'average'] %}
        {{ preflight.compute_poisson_deviance('ads.conversions', method ~ '_conversions') }}
            as {{ method }}_deviance{% if not loop.last %},{% endif %}
    {% endfor %}
from {{ ref('preflight', 'int_backtest_ads') }} as ads
group by as_of, account, conversion_event
