with models as (
    select * from ({{ preflight.select_stored_models() }})
    where is_served
)

select
    models.* exclude (is_served, error_shares),
    -- The fractions of the error variance that ads of one campaign, or of one ad set, share
    models.error_shares[1] as campaign_share,
    models.error_shares[2] as ad_set_share,
    tasks.* exclude (task),
    -- prediction ** rate_exponent is events per unit of exposure, such as clicks per unit of spend.
    if(tasks.is_inverse, -1, 1) as rate_exponent,
    -- Training derives a task if every task in `built_from` has a model for its conversion event.
    -- Otherwise it trains a product task directly.
    tasks.built_from is not null and list_has_all(
        array(
            select source_models.task
            from models as source_models
            where source_models.model_version = models.model_version
                and (
                    source_models.conversion_event is null
                    or source_models.conversion_event = models.conversion_event
                )
        ),
        regexp_extract_all(tasks.built_from, '\w+')
    ) as is_derived
from models
inner join {{ ref('preflight', 'tasks') }} as tasks on models.task = tasks.task
