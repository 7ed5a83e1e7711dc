with

content as (
    select
        ad_id,
        unnest(['copy', 'picture']) as modality,
        unnest([features.copy, features.picture]) as content_key
    from {{ ref('preflight', 'int_explained_candidates') }}
),

weighted_tasks as (
    select
        task,
        conversion_event,
        unnest(map_keys(content_weights)) as modality,
        unnest(map_values(content_weights)) as weight
    from {{ ref('preflight', 'ml_served_models') }}
),

weights as (
    select
        content.ad_id,
        content.modality,
        rankings.goal,
        count(weighted_tasks.weight) > 0 as is_in_history,
        -- CPC is derived from CTR and CPM.
        coalesce(bool_or(
            weighted_tasks.weight > 0
            and weighted_tasks.task in (rankings.goal, if(rankings.goal = 'cpc', 'ctr', null))
        ), false) as moves_goal,
        coalesce(bool_or(weighted_tasks.weight > 0 and weighted_tasks.task = 'ctr'), false)
            as moves_ctr
    from content
    inner join {{ ref('preflight', 'int_candidate_rankings') }} as rankings
        on content.ad_id = rankings.ad_id
    left join weighted_tasks
        on content.modality = weighted_tasks.modality
            and (rankings.conversion_event = weighted_tasks.conversion_event) is not false
    where content.content_key is not null
    group by all
)

select * exclude (moves_goal) from weights
where not moves_goal
