with

aliases as (
    select * from {{ ref('preflight', 'int_ad_aliases') }}
    where kind = 'ad'
),

logged_forecasts as (
    select
        *,
        {{ preflight.get_log_entry_id() }} as entry_id
    from {{ source('preflight_forecast_log', 'creative_predictions') }}
),

-- A logged account restricts matching only if it still exists under that name. Storage format 1
-- logged no account.
logged_accounts as (
    select distinct
        entry_id,
        ad_id,
        account
    from logged_forecasts
    where {{ preflight.normalize_key('account') }} in (
            select {{ preflight.normalize_key('account') }} from aliases
            union
            select {{ preflight.normalize_key('account') }}
            from {{ ref('preflight', 'dim_candidates') }}
        )
),

logged_candidates as (
    select
        ad_id,
        already_ran,
        history_ends,
        {{ preflight.get_log_entry_id() }} as entry_id,
        unnest([{{ preflight.normalize_key('ad_id') }}, {{ preflight.normalize_key('ad_name') }}])
            as alias,
        unnest([true, false]) as is_id_match
    from {{ source('preflight_forecast_log', 'candidate_launches') }}
    where {{ preflight.is_log_entry_visible('entry_id') }}
),

matches as (
    select
        candidates.entry_id,
        candidates.ad_id as candidate_id,
        candidates.is_id_match,
        aliases.ad_key,
        -- A logged key that is no longer in history may be this ad's key from an earlier export.
        aliases.ad_key in candidates.already_ran or not list_has_all(
            list(aliases.ad_key) over (partition by candidates.entry_id, candidates.ad_id),
            candidates.already_ran
        ) as was_in_history
    from logged_candidates as candidates
    inner join aliases on candidates.alias = aliases.alias
    inner join {{ ref('preflight', 'dim_ads') }} as ads on aliases.ad_key = ads.ad_key
    left join logged_accounts
        on candidates.entry_id = logged_accounts.entry_id
            and candidates.ad_id = logged_accounts.ad_id
    where {{ preflight.is_same_account('logged_accounts.account', 'ads.account') }}
        -- An ad that started well before `history_ends` is another ad with the same name.
        and (candidates.is_id_match or (ads.first_day >= candidates.history_ends - 3) is not false)
),

prelaunch_matches as (
    select * from matches
    qualify count_if(was_in_history) over (partition by ad_key order by entry_id) = 0
),

-- An id match takes precedence over a name match. A name of several candidates matches none.
latest_matches as (
    select
        ad_key,
        entry_id,
        {{ preflight.get_unique_value('candidate_id') }} as candidate_id
    from prelaunch_matches
    group by ad_key, entry_id, is_id_match
    qualify row_number() over (partition by ad_key order by is_id_match desc, entry_id desc) = 1
)

select
    latest_matches.ad_key,
    latest_matches.candidate_id,
    {{ preflight.parse_log_entry_time('latest_matches.entry_id') }} as published_at,
    forecasts.task,
    forecasts.conversion_event,
    forecasts.prediction,
    forecasts.prediction_low,
    forecasts.prediction_high,
    forecasts.log_error_sd,
    forecasts.assumed_impressions::bigint as assumed_impressions,
    forecasts.currency,
    forecasts.model_version
from logged_forecasts as forecasts
inner join latest_matches
    on forecasts.ad_id = latest_matches.candidate_id
        and forecasts.entry_id = latest_matches.entry_id
