-- Each cause is represented by the account with the most money at stake.
with causes as (
    select
        *,
        count(*) over same_cause as account_count,
        sum(money_at_stake) over same_cause as total_money_at_stake,
        bool_or(withholds_advice) over same_cause as withholds_any_advice
    from {{ ref('preflight', 'account_alerts') }}
    window same_cause as (partition by cause_id)
    qualify row_number() over (same_cause order by money_at_stake desc, account asc) = 1
)

select
    if(account_count = 1, account, null) as account,
    since,
    kind,
    if(
        account_count = 1,
        message,
        format(
            'This began in {} accounts at once. In {}, the largest: {}',
            account_count, coalesce(causes.account, 'the unnamed one'), message
        )
    ) as message,
    platform,
    conversion_event,
    if(account_count = 1, ad_id, null) as ad_id,
    withholds_any_advice as withholds_advice,
    round(total_money_at_stake, 2) as money_at_stake,
    currency,
    cause_id
from causes
order by total_money_at_stake desc, cause_id asc
