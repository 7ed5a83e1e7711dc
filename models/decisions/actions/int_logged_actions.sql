with actions as (
    select
        * exclude (filename),
        {{ preflight.get_log_entry_id() }} as entry_id
    from {{ source('preflight_forecast_log', 'actions') }}
)

select
    * exclude (entry_id) replace (
        -- Entries of release 0.2.0 have an ad's daily budget, and no change.
        coalesce(budget_change, daily_budget / nullif(daily_spend, 0) - 1) as budget_change
    ),
    {{ preflight.parse_log_entry_time('entry_id') }}::date as advised_on,
    {{ preflight.get_max_history_date() }} - history_ends as elapsed_days
from actions
where history_ends < {{ preflight.get_max_history_date() }}
    and {{ preflight.is_log_entry_visible('entry_id') }}
qualify entry_id = max(entry_id) over (partition by history_ends)
