{% set thresholds = preflight.get_thresholds() %}

with

main_ads as (
    select
        ad_id,
        hash(account, network, campaign_id, ad_set_key) as ad_set_hash,
        row_number() over (partition by ad_set_hash order by month_spend desc, ad_id asc)
            as spend_rank
    from {{ ref('preflight', 'int_ad_snapshots') }}
    where not is_backtest and month_spend > 0 and level = 'ad'
    qualify spend_rank <= {{ thresholds.comparison_ads_per_ad_set }}
),

ad_pairs as (
    select
        one.ad_id,
        other.ad_id as other_ad_id
    from main_ads as one
    inner join main_ads as other
        on one.ad_set_hash = other.ad_set_hash and one.spend_rank < other.spend_rank
),

comparisons as (
    {{ preflight.select_ad_comparisons('ad_pairs', ref('preflight', 'ad_performance')) }}
)

select * from comparisons
