{% set fields = preflight.get_category_fields() | reject('eq', 'conversion_event') | list %}

with

examples as (
    select
        *,
        'history' as dataset
    from {{ ref('preflight', 'ml_training_examples') }}
    where not is_outside
    union all by name
    select
        {% for field in fields %}
            "{{ field }}",
        {% endfor %}
        'candidates' as dataset
    from {{ ref('preflight', 'dim_candidates') }}
),

histograms as (
    select
        dataset,
        {% for field in fields %}
            histogram("{{ field }}") as "{{ field }}",
        {% endfor %}
        count(*) as row_count
    from examples
    group by dataset
),

frequencies as (
    {% for field in fields %}
        select
            dataset,
            '{{ field }}' as feature,
            unnest(map_keys("{{ field }}")) as category,
            unnest(map_values("{{ field }}")) / row_count as share
        from histograms
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

shares as (
    select
        feature,
        category,
        coalesce(max(share) filter (where dataset = 'history'), 0) as history_share,
        coalesce(max(share) filter (where dataset = 'candidates'), 0) as candidate_share,
        candidate_share - history_share as share_change
    from frequencies
    group by feature, category
)

select
    feature,
    -- Total variation distance. The second term is the change in the share of NULL.
    (sum(abs(share_change)) + abs(sum(share_change))) / 2 as distance,
    coalesce(sum(candidate_share) filter (where history_share = 0), 0) as unseen_share,
    first(category order by share_change desc, category asc) as most_risen_value,
    first(history_share order by share_change desc, category asc) as history_share,
    first(candidate_share order by share_change desc, category asc) as candidate_share
from shares
where exists (select 1 from {{ ref('preflight', 'dim_candidates') }})
group by feature
