select
    replace(learner, '_', ' ') as learner,
    min(value) filter (where metric = 'auc') as auc,
    min(value) filter (where metric = 'log_loss') as log_loss
from model_metrics
where is_served and task = 'click'
group by learner
order by log_loss
