with

ads as (
    select
        dimensions.ad_key,
        min(dimensions.level) as level,
        max(dimensions.granularity_rank) as granularity_rank,
        min(dimensions.network) as network,
        min(dimensions.account_key) as account_key,
        min(dimensions.currency) as currency,
        min(dimensions.ad_name) as ad_name,
        list_distinct(list(dimensions.ad_set_id) || list(dimensions.ad_set_name)) as ad_set_aliases,
        list_distinct(list(dimensions.campaign_id) || list(dimensions.campaign_name))
            as campaign_aliases,
        list(distinct exports.export_name) as export_names
    from {{ ref('preflight', 'int_ad_dimensions') }} as dimensions
    inner join {{ ref('preflight', 'int_exports') }} as exports
        on dimensions.sheet_id = exports.sheet_id
    where not dimensions.is_external
    group by dimensions.ad_key
),

-- `coarse` and `fine` are structs, each holding a whole row. The two joins are separate so that
-- the first, which has most of the rows, is a hash join.
candidate_pairs as (
    select
        coarse,
        fine
    from ads as coarse
    inner join ads as fine
        on coarse.ad_name = fine.ad_name and coarse.granularity_rank < fine.granularity_rank
    union all
    select
        coarse,
        fine
    from ads as coarse
    inner join ads as fine
        on coarse.level <> 'ad' and coarse.granularity_rank < fine.granularity_rank
)

select distinct
    coarse.ad_key as parent_key,
    fine.ad_key as child_key,
    coarse.granularity_rank
from candidate_pairs
where
    -- Rows of one export never duplicate each other.
    not list_has_any(coarse.export_names, fine.export_names)
    -- No attribute that both rows have may differ.
    and (coarse.network = fine.network) is not false
    and (coarse.account_key = fine.account_key) is not false
    and (coarse.currency = fine.currency) is not false
    {% for aliases in ['ad_set_aliases', 'campaign_aliases'] %}
        and (
            len(coarse.{{ aliases }}) = 0
            or len(fine.{{ aliases }}) = 0
            or list_has_any(coarse.{{ aliases }}, fine.{{ aliases }})
        )
    {% endfor %}
    -- At least one attribute must match. An account may advertise on several networks.
    and (
        coarse.network = fine.network
        or (
            coarse.account_key = fine.account_key and coalesce(coarse.network, fine.network) is null
        )
        or coarse.ad_name = fine.ad_name
        or list_has_any(coarse.campaign_aliases, fine.campaign_aliases)
        or list_has_any(coarse.ad_set_aliases, fine.ad_set_aliases)
    )
