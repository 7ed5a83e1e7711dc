{#- An active ad is running if it delivered within this many days of the last complete day. -#}
{% set max_idle_days = 2 %}

{#- A total over a longer period does not show that the ad delivered on its last day. #}
{% set max_period_days = 31 %}

with

reported_ads as (
    {{ preflight.select_reported_ads() }}
),

metrics as (
    select
        *,
        coalesce(greatest(impressions, spend) > 0, false) as has_delivery
    from {{ ref('preflight', 'fct_ad_metrics') }}
),

ad_totals as (
    select
        ad_key,
        {% for metric in preflight.get_field_names('result') %}
            {% if metric in preflight.get_non_additive_metrics() %}
                if(count(*) = 1, {{ preflight.sum_exactly(metric) }}, null) as {{ metric }},
            {% else %}
                {{ preflight.sum_exactly(metric) }} as {{ metric }},
            {% endif %}
        {% endfor %}
        bool_or(has_delivery) as has_delivered,
        min(period_start) filter (where has_delivery) as first_day,
        max(period_end) filter (where has_delivery) as last_day,
        max(period_start) filter (where has_delivery) as last_period_start
    from metrics
    group by ad_key
),

statuses as (
    {{ preflight.select_ad_statuses('ad_totals') }}
),

with_totals as (
    select
        ads.* exclude (launch_date),
        statuses.status,
        -- The launch date is the first day of delivery, unless the report gives a later one.
        greatest(totals.first_day, if(ads.launch_date <= totals.last_day, ads.launch_date, null))
            as date,
        totals.* exclude (ad_key, last_period_start),
        coalesce(
            coverage.is_current and case statuses.status
                when 'off' then false
                when 'active'
                    then totals.last_day >= coverage.last_complete_day - {{ max_idle_days }}
                -- Without a status, an ad is running if it delivered on the last complete day.
                else totals.last_day >= coverage.last_complete_day
                    and totals.last_day - totals.last_period_start <= {{ max_period_days }}
            end,
            false
        ) as is_running,
        coverage.last_complete_day,
        coverage.partial_day
    from reported_ads as ads
    inner join ad_totals as totals on ads.ad_key = totals.ad_key
    left join statuses on ads.ad_key = statuses.ad_key
    left join {{ ref('preflight', 'int_report_coverage') }} as coverage
        on not ads.is_external
            and (ads.account, ads.network) is not distinct from (coverage.account, coverage.network)
),

-- The query of `int_creative_tags`, inlined so that both models are at the same depth of the DAG
creative_tags as (
    {{ preflight.select_creative_tags('reported_ads') }}
),

with_tags as (
    {{ preflight.join_creative_tags(
        'with_totals', eligible='not ads.is_external', tags='creative_tags'
    ) }}
)

select * from ({{ preflight.normalize_labels('with_tags') }})
