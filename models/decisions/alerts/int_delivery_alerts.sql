{% set alert_models = {
    'tracking_stopped': ref('preflight', 'int_alert_tracking_stopped'),
    'no_conversions': ref('preflight', 'int_alert_no_conversions'),
    'rows_rejected': ref('preflight', 'int_alert_rows_rejected'),
    'cost_jump': ref('preflight', 'int_alert_cost_jump'),
    'ad_stopped': ref('preflight', 'int_alert_ad_stopped'),
    'download_gap': ref('preflight', 'int_alert_download_gap'),
    'download_behind': ref('preflight', 'int_alert_download_behind'),
} %}

with

shop_alerts as (
    select * from {{ ref('preflight', 'int_alert_shop_disagrees') }}
),

alerts as (
    {% for alert_type, relation in alert_models.items() %}
        select
            '{{ alert_type }}' as alert_type,
            *
        from {{ relation }}
        {{ 'union all by name' if not loop.last }}
    {% endfor %}
)

select * from alerts
-- The shop's orders say more about a fall in conversions than these alerts can.
where not exists (
        select 1 from shop_alerts
        where (shop_alerts.account, shop_alerts.network, shop_alerts.conversion_event)
            is not distinct from (alerts.account, alerts.network, alerts.conversion_event)
            and (
                alerts.alert_type = 'no_conversions'
                or alerts.task = 'cpa'
                or (alerts.alert_type = 'tracking_stopped' and alerts.withholds_advice)
            )
    )
    -- Costs jump when a sale starts or ends. The baseline is the two weeks before.
    and not (alert_type = 'cost_jump' and {{ preflight.overlaps_event(
        'alerts.account', 'alerts.start_date - 14', 'alerts.start_date + 7'
    ) }})
union all by name
select
    'tracking_stopped' as alert_type,
    *
from shop_alerts
