with binned_predictions as (
    select
        predictions.*,
        models.rate_exponent,
        -- `mean_factor` converts a median to a mean.
        predictions.exposure * models.mean_factor * predictions.prediction ** models.rate_exponent
            as expected_events,
        ntile(5) over (
            partition by predictions.task, predictions.conversion_event
            order by predictions.prediction, predictions.ad_key
        ) as quintile
    from {{ ref('preflight', 'ml_out_of_fold_predictions') }} as predictions
    inner join {{ ref('preflight', 'ml_served_models') }} as models
        on {{ preflight.join_on_task_and_event('models', 'predictions') }}
    where models.is_public
)

select
    task,
    conversion_event,
    quintile as fifth,
    count(*) as ads,
    (sum(expected_events) / sum(exposure)) ** rate_exponent as predicted,
    if(rate_exponent > 0, sum(events) / sum(exposure), sum(exposure) / nullif(sum(events), 0))
        as observed
from binned_predictions
group by task, conversion_event, quintile, rate_exponent
