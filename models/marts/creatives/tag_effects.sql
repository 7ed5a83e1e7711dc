{% set thresholds = preflight.get_thresholds() %}

with effects as (
    select
        *,
        -- The Bonferroni correction, and an asymptotic normal quantile for that tail probability
        {{ thresholds.finding_false_positive_rate }} / 2
        / count(*) over (partition by account, task, conversion_event) as tail_probability,
        -2 * ln(tail_probability) as tail_term,
        greatest(sqrt(tail_term - ln(2 * pi() * tail_term)), 2) * log_effect_sd as margin
    from {{ ref('preflight', 'ml_tag_effects') }}
)

select
    effects.account,
    effects.task,
    effects.conversion_event,
    regexp_replace(effects.factor, '^look_', 'picture ') as factor,
    effects.value,
    len(effects.ad_keys) as ads,
    exp(effects.log_effect) - 1 as effect,
    exp(effects.log_effect - effects.margin) - 1 as effect_low,
    exp(effects.log_effect + effects.margin) - 1 as effect_high,
    effect_low > 0 or effect_high < 0 as is_clear,
    (effect > 0) <> tasks.is_cost as is_good
from effects
inner join {{ ref('preflight', 'tasks') }} as tasks on effects.task = tasks.task
