{% set thresholds = preflight.get_thresholds() %}
{% set precedent_count = 3 %}
{% set max_briefs = 4 %}
{#- The labels that a designer controls #}
{% set label_fields = ['format', 'theme', 'cta', 'language'] + preflight.get_category_fields()
    | reject('in', preflight.get_field_names('label')) | list %}

with

creatives as (
    select
        metrics.*,
        results.* exclude (account, conversion_event, creative),
        hash(metrics.account, metrics.conversion_event) as group_id,
        count(*) over account_creatives as creative_count,
        results.has_worked
        and results.z_score >= {{ thresholds.brief_min_z_score }}
        and (
            metrics.last_date
            >= max(metrics.last_date) over account_creatives
            - {{ thresholds.brief_max_age_days }}::integer
        ) is not false as is_winner
    from {{ ref('preflight', 'int_creative_metrics') }} as metrics
    inner join {{ ref('preflight', 'int_creative_results') }} as results
        on (metrics.account, metrics.conversion_event, metrics.creative)
            is not distinct from (results.account, results.conversion_event, results.creative)
    window account_creatives as (partition by metrics.account, metrics.conversion_event)
),

features as (
    select distinct
        hash(account, conversion_event) as group_id,
        creative,
        unnest(
            [
                {% for field in label_fields + ['picture_family'] %}
                    { 'factor': '{{ field }}', 'value': "{{ field }}"::varchar },
                {% endfor %}
            ]
            || list_transform(
                list_filter(coalesce(name_words, []), lambda word: length(word) > 2),
                lambda word: { 'factor': 'name_word', 'value': word }
            ),
            recursive := true
        )
    from {{ ref('preflight', 'int_ad_creatives') }}
),

-- A feature qualifies if winners share it, it is distinctive, and its creatives as a whole beat the
-- benchmark.
shared_features as (
    select
        creatives.group_id,
        features.factor,
        features.value,
        count(*) as feature_creative_count,
        count_if(is_winner) as winner_count,
        list(creatives.creative order by z_score desc, creatives.creative asc)
        filter (where is_winner) as winners,
        -- More winners than its share of the creatives would have
        (winner_count - count(*) * min(winner_shares.share)) / sqrt(count(*)) as enrichment
    from creatives
    inner join features
        on creatives.group_id = features.group_id and creatives.creative = features.creative
    inner join (
        select
            group_id,
            avg(if(is_winner, 1, 0)) as share
        from creatives
        group by group_id
    ) as winner_shares on creatives.group_id = winner_shares.group_id
    where features.value is not null
    group by all
    having
        winner_count >= 2
        and winner_count
        >= {{ thresholds.brief_min_winner_ratio }} * count(*) * min(winner_shares.share)
        and count(*) <= {{ thresholds.brief_max_feature_share }} * min(creative_count)
        and sum(outcome) > sum(expected_outcome)
),

-- Each winner joins its best feature. A picture family comes first, since a brief can show it.
memberships as (
    select
        creatives.*,
        shared_features.* exclude (group_id, winners)
    from creatives
    left join shared_features
        on creatives.group_id = shared_features.group_id
            and creatives.creative in shared_features.winners
    where is_winner
    qualify row_number() over (
            partition by creatives.group_id, creatives.creative
            order by factor = 'picture_family' desc, enrichment desc, factor asc, value asc
        ) = 1
),

precedents as (
    select *
    from (
        select
            * exclude (factor, value),
            count(*) over (partition by group_id, memberships.factor, memberships.value) > 1
                as is_shared,
            if(is_shared, memberships.factor, null) as factor,
            if(is_shared, memberships.value, null) as value
        from memberships
    )
    qualify row_number() over (
            partition by group_id, factor, value order by z_score desc, creative asc
        ) <= {{ precedent_count }}
)

select
    account,
    conversion_event,
    factor,
    value,
    min(goal) as goal,
    min(feature_creative_count) as feature_creative_count,
    min(winner_count) as winner_count,
    list(creative order by z_score desc, creative asc) as precedents,
    list(creative order by creative) filter (
        where trend_code = 'declining' and running_ad_count > 0
    ) as tiring_precedents,
    {% for column in ['events', 'outcome', 'exposure', 'expected_outcome'] %}
        {{ preflight.sum_exactly(column) }} as {{ column }},
    {% endfor %}
    row_number() over (
        partition by account, conversion_event
        order by round(sum(z_score) / sqrt(count(*)), 6) desc, min(creative) asc
    ) as rank
from precedents
group by account, conversion_event, factor, value
qualify rank <= {{ max_briefs }}
