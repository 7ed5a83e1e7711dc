{% set fields = preflight.get_history_fields() %}
{% set text_fields = fields.texts | reject('in', ['daily_budget', 'launch_date']) | list %}
{% set loaded_fields = preflight.get_loaded_fields('', ['history']) %}
{#- A window over these wide rows is slow, so one that can change nothing is omitted. #}
{% set has_copy = 'headline' in loaded_fields or 'body' in loaded_fields %}
{% set has_accounts = 'account' in loaded_fields or 'account_id' in loaded_fields %}

with

-- Text is normalized once per distinct combination of dimensions, not once per daily row.
cleaned as (
    select
        dimension_hash,
        sheet_id,
        {{ preflight.clean_text_columns(text_fields) }},
        ({{ preflight.parse_number('daily_budget') }})::double as daily_budget,
        {{ preflight.parse_date('launch_date') }} as launch_date,
        {% for field in fields.numbers %}
            {{ field }},
        {% endfor %}
        rows_read,
        period_count,
        period_start_bitmap,
        first_day,
        last_day,
        synced_at
    from {{ ref('preflight', 'stg_ad_dimensions') }}
    where is_usable
),

with_platforms as (
    {{ preflight.resolve_platforms('cleaned') }}
),

with_accounts as (
    {{ preflight.resolve_accounts('with_platforms') }}
),

with_ids as (
    {{ preflight.impute_ids('with_accounts') }}
),

with_levels as (
    select
        *,
        nullif(concat_ws(' ', headline, body), '') as copy_text,
        case
            when coalesce(ad_id, ad_name, copy_text) is not null then 'ad'
            when ad_set_id is not null then 'ad_set'
            else 'campaign'
        end as level
    from with_ids
),

-- Ads with identical names are distinguished by their copy.
with_copy_hashes as (
    select
        *,
        case
            when {{ 'count(distinct copy_text) over same_names > 1' if has_copy else 'false' }}
                then left(md5(copy_text), 6)
        end as copy_hash
    from with_levels
    window same_names as (
        partition by origin, network, account_key, campaign_id, ad_set_id, ad_name
    )
),

-- The forecast log stores the hash of `key_parts`, so its elements and their order cannot change.
with_key_parts as (
    select
        *,
        if(
            ad_id is null,
            [origin, network, campaign_id, ad_set_id, ad_name, copy_hash],
            [origin, network, ad_id]
        ) as key_parts
    from with_copy_hashes
)

select
    * exclude (copy_text, key_parts),
    -- The account is appended only on a collision, so adding an account column preserves keys.
    md5(to_json(if(
        {% if has_accounts %}
            count(distinct account_key) over (partition by key_parts) > 1,
        {% else %}
            false,
        {% endif %}
        key_parts || [account_key],
        key_parts
    ))) as natural_key,
    -- From 1 to 7. Of two reports of the same spend, the one with the higher rank is counted.
    case
        when level = 'campaign' then 1
        when level = 'ad_set' then 2
        when ad_id is null then 3 + list_count([campaign_id, ad_set_id, copy_hash])
        else 7
    end as granularity_rank
from with_key_parts
