{% set dimensions = ref('preflight', 'int_ad_dimensions_resolved') %}

{#- The daily rows are scanned only if there are several sheets and some row has no `ad_id`. #}
{% set may_have_renames = preflight.has_rows(
    dimensions, 'not is_external having count(distinct sheet_id) > 1 and count(ad_id) < count(*)'
) %}

{#- Volume is impressions, or else 100 times spend. Small volumes are often equal by coincidence. #}
{% set min_period_volume = 20 %}
{% set min_matched_volume = 100 %}
{% set min_periods_without_common_name = 3 %}

with recursive

ads as (
    select
        natural_key,
        min(ad_id) as ad_id,
        min(level) as level,
        min(network) as network,
        min(account_key) as account_key,
        [min(campaign_name), min(ad_set_name), min(ad_name)] as names,
        list(distinct sheet_id) as sheet_ids,
        min(first_day) as first_day
    from {{ dimensions }}
    where not is_external
    group by natural_key
),

period_metrics as (
    select
        dimensions.natural_key,
        metrics.sheet_id,
        metrics.period_start,
        metrics.period_end,
        sum(metrics.impressions) as impressions,
        round(sum(metrics.spend), 2) as spend
    from {{ ref('preflight', 'stg_ad_metrics') }} as metrics
    inner join {{ dimensions }} as dimensions on metrics.dimension_hash = dimensions.dimension_hash
    where metrics.is_usable and not dimensions.is_external and {{ may_have_renames }}
    group by all
),

fingerprints as (
    select distinct
        natural_key,
        period_start,
        coalesce(impressions, 100 * spend) as volume,
        hash(period_start, period_end, impressions, spend) as metrics_fingerprint
    from period_metrics
    where volume >= {{ min_period_volume }}
),

-- Record linkage: without ids, a renamed ad is matched by equal metrics in equal periods.
matches as (
    select
        fingerprints.natural_key,
        matched.natural_key as matched_key,
        count(*) as period_count,
        sum(fingerprints.volume) as volume
    from fingerprints
    inner join fingerprints as matched
        on fingerprints.metrics_fingerprint = matched.metrics_fingerprint
            and fingerprints.natural_key <> matched.natural_key
    group by all
),

edges as (
    select
        matches.natural_key,
        matches.matched_key,
        len(list_intersect(ads.names, matched.names)) as common_name_count
    from matches
    inner join ads on matches.natural_key = ads.natural_key
    inner join ads as matched on matches.matched_key = matched.natural_key
    where
        (ads.ad_id is null or matched.ad_id is null)
        and ads.level = matched.level
        and (ads.network = matched.network) is not false
        and (ads.account_key = matched.account_key) is not false
        and not list_has_any(ads.sheet_ids, matched.sheet_ids)
        and matches.volume >= {{ min_matched_volume }}
        and (common_name_count > 0 or matches.period_count >= {{ min_periods_without_common_name }})
    -- Among several ads with equal metrics, the one with the most unchanged names is the match.
    qualify rank() over (
            partition by matches.natural_key, matched.sheet_ids
            order by common_name_count desc, matches.period_count desc
        ) = 1
),

-- The transitive closure of `edges`, starting from mutual matches, links successive renames.
reachable_keys as (
    select
        edges.natural_key,
        edges.matched_key
    from edges
    semi join edges as reverse_edges
        on edges.natural_key = reverse_edges.matched_key
            and edges.matched_key = reverse_edges.natural_key
    union
    select
        reachable_keys.natural_key,
        edges.matched_key
    from reachable_keys
    inner join edges on reachable_keys.matched_key = edges.natural_key
)

-- The canonical key is that of the ad with an id, or else of the earliest ad.
select
    ads.natural_key,
    first(
        matched.natural_key order by matched.ad_id is null, matched.first_day, matched.natural_key
    ) as ad_key
from reachable_keys
inner join ads on reachable_keys.natural_key = ads.natural_key
inner join ads as matched on reachable_keys.matched_key = matched.natural_key
group by ads.natural_key
-- Two keys that occur in the same sheet are different ads.
having bool_and(
        matched.natural_key = ads.natural_key or not list_has_any(matched.sheet_ids, ads.sheet_ids)
    )
