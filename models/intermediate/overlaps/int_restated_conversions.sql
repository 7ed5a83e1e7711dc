{#- An export's last day was partial if its spend is below this share of the next export's. -#}
{% set max_partial_spend_share = 0.95 %}

with

ads as (
    select
        ad_key,
        min(account) as account,
        min(network) as network
    from {{ ref('preflight', 'int_ad_dimensions') }}
    group by ad_key
),

exports as (
    select distinct
        export_name,
        download_date
    from {{ ref('preflight', 'int_exports') }}
),

-- Each day's metrics in one export, beside the same day's metrics in the next export
restatements as (
    select
        ads.account,
        ads.network,
        metrics.export_name,
        metrics.period_end,
        metrics.export_last_day,
        metrics.period_end = metrics.export_last_day as is_last_day,
        metrics.spend,
        metrics.conversions,
        lead(metrics.export_name) over same_day as next_export_name,
        lead(metrics.spend) over same_day as next_spend,
        lead(metrics.conversions) over same_day as next_conversions
    from {{ ref('preflight', 'int_metrics_overlapping') }} as metrics
    inner join ads on metrics.ad_key = ads.ad_key
    where metrics.period_start = metrics.period_end
        and metrics.conversions is not null
        and not metrics.is_stale_sync
    window same_day as (
        partition by
            metrics.ad_key, metrics.period_end, metrics.breakdown_columns_hash,
            metrics.breakdown_value_hash
        order by metrics.export_order
    )
),

-- An export with a partial last day was downloaded on that day, and any other export after it.
download_dates as (
    select
        restatements.account,
        restatements.network,
        restatements.export_name,
        case
            when
                sum(restatements.spend) filter (where restatements.is_last_day)
                < {{ max_partial_spend_share }}
                * sum(restatements.next_spend) filter (where restatements.is_last_day)
                then min(restatements.export_last_day)
            else greatest(min(restatements.export_last_day) + 1, min(exports.download_date))
        end as download_date
    from restatements
    inner join exports on restatements.export_name = exports.export_name
    group by restatements.account, restatements.network, restatements.export_name
)

select
    restatements.account,
    restatements.network,
    earlier.download_date - restatements.period_end as age,
    later.download_date - restatements.period_end as next_age,
    sum(restatements.conversions)::double as conversions,
    sum(restatements.next_conversions)::double as next_conversions
from restatements
inner join download_dates as earlier
    on (restatements.account, restatements.network, restatements.export_name)
        is not distinct from (earlier.account, earlier.network, earlier.export_name)
inner join download_dates as later
    on (restatements.account, restatements.network, restatements.next_export_name)
        is not distinct from (later.account, later.network, later.export_name)
where age > 0 and next_age > age
group by all
