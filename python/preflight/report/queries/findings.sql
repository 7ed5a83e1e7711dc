-- The clear effects on CTR and on each goal, the goal's first.
select
    *,
    replace(replace(factor, 'tag_', ''), '_', ' ') as factor_name,
    if(is_good, 'helps', 'hurts') as finding
from tag_effects
where is_clear and (task = 'ctr' or task in (select goal from creative_review))
order by task = 'ctr', abs(ln(1 + effect)) desc, account, factor, value
