with

-- Greedy allocation. Every ad gets `min_budget`, and the remainder fills tiers of equal `priority`
-- in descending order, up to `max_budget`. A tier is filled in proportion to its ads' capacity.
allocations as (
    select
        *,
        max_budget - min_budget as capacity,
        sum(capacity) over (partition by pool_id, priority) as tier_capacity,
        sum(capacity) over (partition by pool_id order by priority desc) - tier_capacity
            as higher_tier_capacity,
        pool_budget - sum(min_budget) over (partition by pool_id) - higher_tier_capacity
            as remaining_budget,
        least(greatest(remaining_budget / nullif(tier_capacity, 0), 0), 1) as fill_fraction,
        min_budget + coalesce(capacity * fill_fraction, 0) as unrounded_budget
    from {{ ref('preflight', 'int_budget_bounds') }}
),

-- Rounding the cumulative sum, rather than each line, preserves the pool's total.
cumulative_allocations as (
    select
        * exclude (
            capacity, tier_capacity, higher_tier_capacity, remaining_budget, fill_fraction,
            unrounded_budget
        ),
        (sum(unrounded_budget) over (
            partition by pool_id order by priority desc, budget_key asc, ad_id asc
            rows unbounded preceding
        ))::decimal(38, 2) as cumulative_budget
    from allocations
)

select
    * exclude (cumulative_budget),
    (cumulative_budget - lag(cumulative_budget, 1, 0) over (
        partition by pool_id order by priority desc, budget_key asc, ad_id asc
    ))::double as recommended_budget
from cumulative_allocations
