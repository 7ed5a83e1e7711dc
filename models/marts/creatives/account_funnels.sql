select
    account,
    conversion_event,
    position,
    step,
    sum(funnels.entered) as entered,
    sum(funnels.passed) as passed,
    sum(funnels.passed) / sum(funnels.entered) as rate,
    coalesce(list(creative order by loss_rank) filter (where loss_rank <= 5), [])
        as losing_creatives
from {{ ref('preflight', 'creative_funnels') }} as funnels
group by account, conversion_event, position, step
