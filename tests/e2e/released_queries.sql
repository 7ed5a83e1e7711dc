-- The queries in the docs of release 0.1.0
select f.plan, f.ad_id, f.budget, p.prediction as cpa, p.prediction_low, p.prediction_high,
    f.conversions
from plan_forecast as f
join creative_predictions as p on f.ad_id = p.ad_id and p.task = 'cpa'
order by cpa;

select s.ad_id, s.verdict, s.cpa, r.planned_budget, r.recommended_budget
from creative_scorecard as s
join plan_recommendation as r on s.ad_id = r.ad_id;

select s.rank, s.ad_id, s.verdict, list(r.reason order by abs(r.effect) desc)[:3] as reasons
from creative_scorecard as s
join prediction_reasons as r on s.ad_id = r.ad_id and s.goal = r.task
group by all
order by s.rank;

select plan, ad_id, recommended_budget - planned_budget as change, expected_gain
from plan_recommendation
order by change desc;

pivot (from model_metrics where is_served and metric = 'log_error')
on learner in ('served', 'average') using first(value)
group by task, conversion_event;

select date_trunc('month', date) as month, platform, conversion_event,
    sum(spend) / sum(conversions) as cpa
from ad_performance
where conversions is not null
group by all
order by all;

-- Added in the docs of release 0.2.0
select action, ad_name, daily_budget, reason from actions order by priority limit 10;
