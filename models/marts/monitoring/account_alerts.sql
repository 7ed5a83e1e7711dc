-- One row per cause and account, represented by the segment with the most money at stake
with alerts as (
    select
        * replace (
            sum(money_at_stake) over same_cause as money_at_stake,
            bool_or(withholds_advice) over same_cause as withholds_advice
        ),
        count(ad_key) over same_cause as ad_count
    from {{ ref('preflight', 'int_alerts') }} as segments
    window same_cause as (partition by cause_key, account)
    qualify row_number() over (
            same_cause
            order by segments.money_at_stake desc, network asc, conversion_event asc, ad_key asc
        ) = 1
)

select
    alerts.account,
    alerts.start_date as since,
    {{ preflight.format_code('alerts.alert_type') }} as kind,
    case if(
        alerts.alert_type = 'tracking_stopped' and alerts.observed_value > 0,
        'shop',
        alerts.alert_type
    )
        when 'shop'
            then format(
                    'Far fewer conversions than the {:,.0f} due have been reported since {}, while '
                    || 'the shop''s orders held at {:.0f}% of usual. That points to tracking: '
                    || 'check the pixel or the conversion tag.',
                    alerts.baseline_value, alerts.start_date, 100 * alerts.observed_value
                )
        when 'possible_event'
            then format(
                    '{} brought {:,.0f} conversions, where {:,.0f} are usual. Was it a sale? If '
                    || 'so, add this line to calendar.csv, under event,start_date,end_date{}: '
                    || 'Sale,{},{}{}. If not, check that the pixel or tag does not fire twice.',
                    concat_ws(
                        ' to ', alerts.start_date, nullif(alerts.end_date, alerts.start_date)
                    ),
                    alerts.observed_value, alerts.baseline_value,
                    if(alerts.account is null, '', ',account'), alerts.start_date, alerts.end_date,
                    coalesce(',"' || replace(alerts.account, '"', '""') || '"', '')
                )
        when 'tracking_stopped'
            then format(
                    'Almost no {} was reported from {} to {}, though spend went on '
                    || 'and about {:,.0f} were due. {} Forecasts leave those days out.',
                    alerts.conversion_event, alerts.start_date, alerts.end_date,
                    alerts.baseline_value,
                    if(
                        alerts.withholds_advice,
                        'Check the pixel or the conversion tag.',
                        'It is back.'
                    )
                )
        when 'cost_jump'
            then format(
                    '{} has been {} since {}, against {} in the two weeks before.',
                    upper(alerts.task), {{ preflight.format_money('alerts.observed_value') }},
                    alerts.start_date,
                    {{ preflight.format_money('alerts.baseline_value') }}
                )
        when 'no_conversions'
            then format(
                    '{} has been spent since {} without one {}. '
                    || 'Check the tracking and the landing page before you spend more.',
                    {{ preflight.format_money('alerts.observed_value') }},
                    alerts.start_date,
                    coalesce(alerts.conversion_event, 'conversion')
                )
        when 'outside_range'
            then format(
                    'The week from {} brought {:,.0f} conversions, '
                    || 'far {} its range of {:,.0f} to {:,.0f}. {}',
                    alerts.start_date, alerts.observed_value,
                    if(alerts.observed_value > alerts.high, 'above', 'below'),
                    alerts.low, alerts.high,
                    if(
                        alerts.observed_value > alerts.high,
                        'If there was a sale, add it to calendar.csv. If not, check that the pixel '
                        || 'or tag does not fire twice.',
                        'Unless a sale ended or conversions are late, check the tracking.'
                    )
                )
        when 'rows_rejected'
            then format(
                    'Rows with about {} ({:.0f}% of the last week) could not be read, '
                    || 'so totals are too low. Correct the rows that ingest_rejects lists.',
                    {{ preflight.format_money('alerts.observed_value') }},
                    100 * alerts.observed_value / alerts.baseline_value
                )
        when 'ad_stopped'
            then format(
                    '"{}" spent {} a day, and has not delivered since {}.{} '
                    || 'If you did not switch it off, check its review status and its budget.',
                    regexp_replace(coalesce(ads.ad_name, ads.ad_id), '^(.{57}).{4,}', '\1...'),
                    {{ preflight.format_money('alerts.baseline_value') }},
                    alerts.start_date - 1,
                    coalesce(' ' || nullif(alerts.ad_count - 1, 0) || ' more stopped with it.', '')
                )
        when 'download_gap'
            then format(
                    'No file has results from {} to {}. If ads ran then, download those days.',
                    alerts.start_date, alerts.end_date
                )
        when 'download_behind'
            then format(
                    'These results end on {}, and the latest of any account on {}. If its ads are '
                    || 'still on, download the days since.',
                    alerts.start_date - 1, alerts.end_date
                )
    end as message,
    alerts.network as platform,
    alerts.conversion_event,
    ads.ad_id,
    alerts.withholds_advice,
    round(alerts.money_at_stake, 2)::double as money_at_stake,
    {{ preflight.get_reporting_currency() }} as currency,
    dense_rank() over (order by alerts.cause_key) as cause_id
from alerts
left join {{ ref('preflight', 'dim_ads') }} as ads on alerts.ad_key = ads.ad_key
{{ preflight.join_account_currency('alerts.account') }}
order by money_at_stake desc, alerts.alert_type asc, alerts.account asc, cause_id asc
