{#- The last day is partial if its volume is below this share of a complete day's. -#}
{% set max_partial_share_if_downloaded_that_day = 0.9 %}
{% set max_partial_share_if_download_date_unknown = 0.7 %}

{#- An account and network are current if they end within this many days of the latest one. #}
{% set max_lag_days = 7 %}

with

ads as (
    select
        ad_key,
        min(account) as account,
        min(network) as network
    from {{ ref('preflight', 'int_ad_dimensions') }}
    where not is_external
    group by ad_key
),

periods as not materialized (
    select
        ads.*,
        metrics.period_end,
        metrics.period_start = metrics.period_end as is_daily,
        coalesce(metrics.spend, metrics.impressions, 0) as volume,
        greatest(metrics.spend, metrics.impressions) > 0 as has_delivery
    from {{ ref('preflight', 'fct_ad_metrics') }} as metrics
    inner join ads on metrics.ad_key = ads.ad_key
),

-- A daily row of zeros counts: its day was reported, with no delivery.
last_days as (
    select
        account,
        network,
        max(period_end) filter (where has_delivery or is_daily) as last_day
    from periods
    group by account, network
),

latest_exports as (
    select
        ads.account,
        ads.network,
        max(exports.last_day) as last_day,
        first(
            exports.download_date
            order by exports.last_day desc nulls last, exports.download_date desc nulls last
        ) as download_date,
        bool_or(sheets.platform is not null) as has_platform_export
    from {{ ref('preflight', 'int_ad_dimensions') }} as dimensions
    inner join ads on dimensions.ad_key = ads.ad_key
    inner join {{ ref('preflight', 'int_exports') }} as exports
        on dimensions.sheet_id = exports.sheet_id
    inner join {{ ref('preflight', 'base_sheets') }} as sheets
        on dimensions.sheet_id = sheets.sheet_id
    group by ads.account, ads.network
),

recent_days as (
    select
        periods.*,
        last_days.last_day - periods.period_end as day_offset,
        bool_or(day_offset = 0 and periods.volume > 0) over (partition by periods.ad_key)
            as delivered_on_last_day
    from periods
    inner join last_days
        on (periods.account, periods.network)
            is not distinct from (last_days.account, last_days.network)
    where periods.is_daily and day_offset between 0 and 7
),

daily_volumes as (
    select
        account,
        network,
        day_offset,
        sum(volume) as volume,
        sum(volume) filter (where delivered_on_last_day) as continuing_ads_volume
    from recent_days
    group by account, network, day_offset
),

baselines as (
    select
        account,
        network,
        min(volume) filter (where day_offset = 0) as last_day_volume,
        min(volume) filter (where day_offset = 1) as previous_day_volume,
        min(volume) filter (where day_offset = 7) as previous_week_volume,
        min(continuing_ads_volume) filter (where day_offset = 1) as continuing_ads_volume,
        median(volume) filter (where day_offset between 1 and 7) as median_volume
    from daily_volumes
    group by account, network
),

-- The last day is compared with its lowest baseline, so that weekly seasonality, a budget cut or
-- one large ad that stopped does not make it partial.
last_day_shares as (
    select
        *,
        greatest(
            last_day_volume / nullif(median_volume, 0),
            last_day_volume / nullif(previous_week_volume, 0),
            last_day_volume / nullif(previous_day_volume, 0),
            last_day_volume / nullif(continuing_ads_volume, 0)
        ) as share
    from baselines
),

classified as (
    select
        last_days.*,
        exports.download_date,
        exports.has_platform_export,
        coalesce(
            exports.last_day = last_days.last_day and shares.previous_day_volume > 0 and case
                when exports.download_date = last_days.last_day
                    then shares.share < {{ max_partial_share_if_downloaded_that_day }}
                when exports.download_date is null
                    then shares.share < {{ max_partial_share_if_download_date_unknown }}
                        and shares.last_day_volume > 0
                -- An export that was downloaded after its last day has all of that day.
                else false
            end,
            false
        ) as is_partial
    from last_days
    left join latest_exports as exports
        on (last_days.account, last_days.network)
            is not distinct from (exports.account, exports.network)
    left join last_day_shares as shares
        on (last_days.account, last_days.network)
            is not distinct from (shares.account, shares.network)
)

select
    account,
    network,
    if(is_partial, last_day - 1, last_day) as last_complete_day,
    if(is_partial, last_day, null) as partial_day,
    if(is_partial, last_day, download_date) as download_date,
    has_platform_export,
    last_complete_day >= max(last_complete_day) over () - {{ max_lag_days }} as is_current
from classified
