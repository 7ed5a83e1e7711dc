with

conversion_events as (
    select conversion_event from {{ ref('preflight', 'dim_ads') }}
    where not is_external
    union
    select score.conversion_event from {{ ref('preflight', 'ml_candidate_scores') }}
),

-- The `goal` setting, then the fallbacks in order of preference
preferences as (
    select
        [
            {{ preflight.get_setting('goal') }}, 'cpa', 'cpc', 'ctr', 'engagement_score', 'cpm'
        ] as tasks
),

goal_options as (
    select
        conversion_events.conversion_event,
        unnest(preferences.tasks) as task,
        generate_subscripts(preferences.tasks, 1) as preference_rank
    from conversion_events
    cross join preferences
)

select
    goal_options.conversion_event,
    goal_options.task,
    tasks.title,
    -- -1 for a cost and 1 otherwise, so that `value ** goal_exponent` is higher for a better ad
    if(tasks.is_cost, -1, 1) as goal_exponent,
    goal_options.task in ('cpa', 'roi', 'retained_installs') as counts_conversions,
    coalesce(tasks.denominator = 'impressions' and not tasks.is_cost, false) as is_per_impression,
    -- A fallback that counts no conversions is only a proxy for sales.
    not counts_conversions and goal_options.preference_rank > 1 as is_proxy_goal,
    models.mean_factor,
    models.campaign_share,
    models.ad_set_share,
    models.can_separate
from goal_options
inner join {{ ref('preflight', 'ml_served_models') }} as models
    on {{ preflight.join_on_task_and_event('models', 'goal_options') }}
inner join {{ ref('preflight', 'tasks') }} as tasks on goal_options.task = tasks.task
qualify row_number() over (
        partition by goal_options.conversion_event order by goal_options.preference_rank
    ) = 1
