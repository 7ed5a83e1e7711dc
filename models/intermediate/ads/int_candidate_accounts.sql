{#- The columns by which a candidate refers to the history, by the kind of alias that they hold -#}
{% set references = {
    'campaign': 'coalesce(candidates.campaign_id, candidates.campaign_name)',
    'ad_set': 'coalesce(candidates.ad_set_id, candidates.ad_set_name)',
    'ad': 'candidates.based_on',
} %}
{% set candidate_network = preflight.map_vocabulary(
    'network', preflight.map_vocabulary('platform', 'candidates.platform')
) %}

with

reported_ads as (
    {{ preflight.select_reported_ads() }}
),

aliases as (
    {{ preflight.select_ad_aliases('reported_ads') }}
),

candidates as (
    select * from {{ ref('preflight', 'stg_candidates') }}
    where is_usable
),

account_networks as (
    select distinct
        account,
        network
    from reported_ads
    where not is_external
),

-- An account's spelling in the history takes precedence over its spelling in candidates/.
account_names as (
    select
        {{ preflight.normalize_key('account') }} as alias,
        arg_min(account, (priority, account)) as account
    from (
        select
            account,
            1 as priority
        from account_networks
        union
        select
            account,
            2 as priority
        from candidates
    )
    where account is not null
    group by all
),

accounts_by_alias as (
    select
        kind,
        alias,
        list(distinct account) as accounts
    from aliases
    where account is not null
    group by kind, alias
),

directory as (
    select
        list(distinct account) filter (where account is not null) as history_accounts,
        (select count(*) > 1 from account_names) as has_several_accounts,
        list(network) filter (
            where account is null and network not in (
                select named.network from account_networks as named
                where named.account is not null and named.network is not null
            )
        ) as networks_without_account
    from account_networks
),

resolved as (
    select
        candidates.*,
        -- The accounts that have every campaign, ad set and ad that the candidate refers to
        if(
            directory.has_several_accounts,
            list_intersect(
                coalesce(campaign_matches.accounts, directory.history_accounts),
                list_intersect(
                    coalesce(ad_set_matches.accounts, directory.history_accounts),
                    coalesce(ad_matches.accounts, directory.history_accounts)
                )
            ),
            directory.history_accounts
        ) as possible_accounts,
        coalesce(campaign_matches.accounts, ad_set_matches.accounts, ad_matches.accounts)
        is not null as has_matching_reference,
        case
            when candidates.account is not null then account_names.account
            when has_matching_reference and len(possible_accounts) = 1 then possible_accounts[1]
            when directory.has_several_accounts then null
            when
                list_contains(directory.networks_without_account, {{ candidate_network }})
                then null
            else directory.history_accounts[1]
        end as resolved_account,
        resolved_account is null and directory.has_several_accounts as is_account_unknown
    from candidates
    cross join directory
    left join account_names
        on {{ preflight.normalize_key('candidates.account') }} = account_names.alias
    {% for kind, reference in references.items() %}
        left join accounts_by_alias as {{ kind }}_matches
            on {{ preflight.normalize_key(reference) }} = {{ kind }}_matches.alias
                and {{ kind }}_matches.kind = '{{ kind }}'
    {% endfor %}
)

select
    resolved.* exclude (
        is_usable, currency, possible_accounts, has_matching_reference, resolved_account
    ) replace (
        coalesce(resolved.ad_id, resolved.ad_name) as ad_id,
        resolved.resolved_account as account,
        resolved.daily_budget * currencies.user_input_rate as daily_budget
    ),
    sheets.file,
    currencies.currency,
    resolved.daily_budget is not null and currencies.user_input_rate is null as lacks_exchange_rate
from resolved
inner join {{ ref('preflight', 'base_sheets') }} as sheets on resolved.sheet_id = sheets.sheet_id
{{ preflight.join_exchange_rates(
    'resolved.currency, sheets.currency', 'resolved.resolved_account'
) }}
