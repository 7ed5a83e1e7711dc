with

running_aliases as (
    select
        aliases.alias,
        aliases.account,
        aliases.ad_key
    from {{ ref('preflight', 'int_ad_aliases') }} as aliases
    semi join
        {{ ref('preflight', 'int_ad_snapshots') }} as ads
        on aliases.ad_key = ads.ad_key and ads.is_running and not ads.is_backtest
    where aliases.kind = 'ad'
),

candidates as (
    select
        ad_id,
        ad_name,
        account
    from {{ ref('preflight', 'dim_candidates') }}
),

matches as (
    select
        candidates.ad_id,
        running_aliases.ad_key
    from candidates
    inner join
        running_aliases
        on {{ preflight.normalize_key('candidates.ad_id') }} = running_aliases.alias
    where {{ preflight.is_same_account('candidates.account', 'running_aliases.account') }}
    union all
    -- Names are reused, so a name matches only an ad that launched after the candidate's forecast.
    select
        candidates.ad_id,
        running_aliases.ad_key
    from candidates
    inner join
        running_aliases
        on {{ preflight.normalize_key('candidates.ad_name') }} = running_aliases.alias
    semi join {{ ref('preflight', 'int_frozen_forecasts') }} as frozen
        on running_aliases.ad_key = frozen.ad_key and candidates.ad_id = frozen.candidate_id
    where {{ preflight.is_same_account('candidates.account', 'running_aliases.account') }}
)

select
    ad_id,
    {{ preflight.get_unique_value('ad_key') }} as ad_key
from matches
group by ad_id
