{% set precedent = preflight.format_names('[precedents.ad_name]') %}

with

precedents as (
    select
        neighbors.ad_id,
        neighbors.basis,
        first(
            coalesce(ads.ad_name, ads.headline, ads.ad_id)
            order by neighbors.similarity desc, ads.ad_id asc
        ) as ad_name
    from {{ ref('preflight', 'int_nearest_ads') }} as neighbors
    inner join {{ ref('preflight', 'dim_ads') }} as ads on neighbors.past_ad_key = ads.ad_key
    group by neighbors.ad_id, neighbors.basis
),

effects as (
    select
        *,
        exp(log_effect) - 1 as effect,
        replace(regexp_replace(factor, '^tag_', ''), '_', ' ') as label
    from {{ ref('preflight', 'int_shapley_values') }}
)

select
    effects.ad_id,
    effects.task,
    effects.factor,
    case effects.factor
        when 'launch_date' then (date '1970-01-01' + try_cast(effects.value as integer))::varchar
        when 'picture' then regexp_replace(effects.value, '\|\w+', '', 'g')
        else effects.value
    end as value,
    effects.effect,
    effects.baseline,
    format(
        '{}: {:+.0f}% {}',
        case
            when effects.factor = 'launch_date' then 'launch date'
            when effects.factor in string_split(scores.score.unfamiliar, ', ')
                then 'the untried ' || effects.label || ' "' || effects.value || '"'
            when effects.factor = 'copy' and unjudged.ad_id is not null
                then 'its copy''s length and cues, such as an offer'
            when effects.factor = 'copy'
                then concat('its copy', ', which reads like ' || nullif({{ precedent }}, ''))
            when effects.factor = 'picture'
                then concat('its picture', ', which looks like ' || nullif({{ precedent }}, ''))
            when effects.factor = 'name' then '"' || effects.value || '" in its name'
            when effects.factor = 'creative' then 'the record of this creative in earlier ads'
            when effects.factor = 'campaign'
                then 'the campaign "' || coalesce(scores.campaign_name, effects.value) || '"'
            when effects.factor = 'ad_set' then 'the ad set "' || scores.ad_set_id || '"'
            when effects.factor = 'based_on' then 'the record of ' || effects.value
            when effects.factor = 'daily_budget' then 'its daily budget'
            when effects.factor = 'cta' then '"' || effects.value || '" button'
            when effects.factor = 'platform' then 'on ' || effects.value
            when effects.factor like 'tag\_%' escape '\' then effects.label || ' ' || effects.value
            else 'the ' || effects.label || ' "' || effects.value || '"'
        end,
        100 * effects.effect,
        if(tasks.title = upper(tasks.title), tasks.title, lower(tasks.title[1]) || tasks.title[2:])
    ) as reason,
    scores.account
from effects
inner join {{ ref('preflight', 'tasks') }} as tasks on effects.task = tasks.task
inner join {{ ref('preflight', 'ml_candidate_scores') }} as scores on effects.ad_id = scores.ad_id
left join precedents on effects.ad_id = precedents.ad_id and effects.factor = precedents.basis
left join {{ ref('preflight', 'int_unjudged_content') }} as unjudged
    on effects.ad_id = unjudged.ad_id and effects.factor = unjudged.modality
        and effects.task = unjudged.goal
where tasks.is_public
    or tasks.task in (select goals.task from {{ ref('preflight', 'int_goals') }} as goals)
