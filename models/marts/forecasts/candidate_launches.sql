with

candidates as (
    select
        ad_id,
        ad_name
    from {{ ref('preflight', 'dim_candidates') }}
),

candidate_aliases as (
    select
        ad_id,
        unnest([{{ preflight.normalize_key('ad_id') }}, {{ preflight.normalize_key('ad_name') }}])
            as alias
    from candidates
),

matches as (
    select
        candidate_aliases.ad_id,
        list_sort(list(distinct ad_aliases.ad_key)) as already_ran
    from candidate_aliases
    inner join {{ ref('preflight', 'int_ad_aliases') }} as ad_aliases
        on candidate_aliases.alias = ad_aliases.alias and ad_aliases.kind = 'ad'
    group by candidate_aliases.ad_id
)

select
    candidates.ad_id,
    candidates.ad_name,
    coalesce(matches.already_ran, []) as already_ran,
    {{ preflight.get_max_history_date() }} as history_ends
from candidates
left join matches on candidates.ad_id = matches.ad_id
