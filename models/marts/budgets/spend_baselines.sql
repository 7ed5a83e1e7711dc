select
    * exclude (cutoff_key),
    {{ preflight.get_reporting_currency() }} as currency,
    {{ preflight.get_max_history_date() }} as history_ends
from ({{ preflight.select_spend_baselines() }})
where cutoff_key = {{ preflight.get_current_cutoff_key() }}
