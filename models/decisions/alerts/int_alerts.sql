{% set thresholds = preflight.get_thresholds() %}

with

possible_events as (
    select * from {{ ref('preflight', 'int_alert_possible_event') }}
),

alerts as (
    select * from {{ ref('preflight', 'int_delivery_alerts') }}
    union all by name
    select
        'outside_range' as alert_type,
        *
    from {{ ref('preflight', 'int_alert_outside_range') }} as weeks
    where not exists (
            select 1 from possible_events
            where possible_events.account is not distinct from weeks.account
                and possible_events.end_date >= weeks.start_date
                and weeks.observed_value > weeks.high
        )
    union all by name
    select
        'possible_event' as alert_type,
        *
    from possible_events
),

alert_impacts as (
    select
        alerts.* replace (coalesce(alerts.withholds_advice, false) as withholds_advice),
        case alerts.alert_type
            when 'ad_stopped' then 7 * alerts.baseline_value
            when 'rows_rejected' then alerts.observed_value
            else (
                select coalesce(sum(ads.week_spend), 0)
                from {{ ref('preflight', 'int_ad_snapshots') }} as ads
                where not ads.is_backtest
                    and ads.account is not distinct from alerts.account
                    and (
                        ads.network is not distinct from alerts.network
                        or alerts.alert_type = 'possible_event'
                    )
                    and (ads.conversion_event = alerts.conversion_event) is not false
            )
        end as money_at_stake,
        -- Some types are specific to a segment or a network. The others can have a shared cause.
        case
            when alerts.alert_type in (
                    'cost_jump', 'outside_range', 'no_conversions', 'possible_event'
                )
                then hash(alerts.account, alerts.network, alerts.conversion_event)::varchar
            when alerts.alert_type = 'tracking_stopped' then alerts.network
        end as cause_scope,
        concat_ws('/', alerts.alert_type, alerts.file, cause_scope, alerts.end_date) as cause_group
    from alerts
),

-- Gaps and islands: an alert starts a new cause unless it closely follows another in its group.
cause_starts as (
    select
        *,
        start_date - lag(start_date) over (partition by cause_group order by start_date)
            as days_since_previous,
        coalesce(days_since_previous > {{ thresholds.alert_grouping_days }}, true) as is_new_cause
    from alert_impacts
)

select
    * exclude (cause_scope, cause_group, days_since_previous, is_new_cause),
    cause_group || '/' || count_if(is_new_cause) over (partition by cause_group order by start_date)
        as cause_key
from cause_starts
