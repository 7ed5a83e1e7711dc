-- A task with one model for each conversion event is represented by the model with the most ads.
with primary_models as (
    select * from {{ ref('preflight', 'ml_served_models') }}
    qualify row_number() over (partition by task order by ads desc, conversion_event asc) = 1
)

select
    tasks.task,
    tasks.title,
    tasks.unit,
    case
        when primary_models.task is null then 'skipped'
        when primary_models.is_derived then 'derived'
        else 'trained'
    end as status,
    coalesce(primary_models.method, 'It needs ' || tasks.needs || '.') as reason,
    primary_models.conversion_event,
    primary_models.ads,
    primary_models.beats_average,
    primary_models.can_separate,
    primary_models.validation,
    primary_models.model_version
from {{ ref('preflight', 'tasks') }} as tasks
left join primary_models on tasks.task = primary_models.task
where tasks.is_public
order by tasks.position
