-- One row per task, with its out-of-fold error and its interval coverage on launched candidates.
with tasks as (
    select *, row_number() over () as position from task_status
)

select
    tasks.*,
    exp(min(value) filter (where learner = 'served' and metric = 'log_error')) - 1
        as forecast_error,
    exp(min(value) filter (where learner = 'average' and metric = 'log_error')) - 1
        as baseline_error,
    min(value) filter (where learner = 'served' and metric = 'coverage') as coverage,
    (select count(*) from track_record where track_record.task = tasks.task) as launch_count,
    (
        select count_if(is_within_range) from track_record where track_record.task = tasks.task
    ) as covered_launch_count
from tasks
left join model_metrics as metrics
    on metrics.is_served
        and tasks.task = metrics.task
        and tasks.conversion_event is not distinct from metrics.conversion_event
group by all
order by tasks.position
