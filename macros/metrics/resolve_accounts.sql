{#- Returns the rows of `relation` with `account_key` (the account's id, or else its name), one
    `account` name per key, and a missing `network` imputed from other rows of the same ad. -#}
{% macro resolve_accounts(relation) %}
    {%- set account_id = "regexp_replace(account_id, '^act_', '')" %}
    with

    normalized as (
        select
            * replace (
                coalesce(network, {{ preflight.get_unique_value_over(
                    'network', 'origin, coalesce(ad_id, ad_name, ad_set_name, campaign_name)'
                ) }}) as network,
                -- Account names are case-insensitive.
                min(account) over (partition by {{ preflight.normalize_key('account') }}) as account
            )
        from {{ relation }}
    ),

    with_reported_key as (
        select
            *,
            coalesce(
                {{ account_id }},
                if(account is null, null, {{ preflight.get_unique_value_over(account_id, 'network, account') }}),
                account
            ) as account_key,
            hash(origin, network, coalesce(ad_id, concat_ws('/', campaign_name, ad_set_name, ad_name)))
                as ad_hash
        from normalized
    ),

    -- An export without an account column takes the account that other exports give its ads. The
    -- key propagates to the same ad or exported campaign id, then to the rest of the sheet, then to
    -- those ads' other rows.
    imputed_by_ad as (
        {{ preflight.impute_account_key('with_reported_key', 'ad_hash') }}
    ),

    imputed_by_campaign as (
        {{ preflight.impute_account_key(
            'imputed_by_ad', 'network, coalesce(exported_campaign_id, dimension_hash::varchar)'
        ) }}
    ),

    imputed_by_sheet as (
        {{ preflight.impute_account_key('imputed_by_campaign', 'sheet_id, network') }}
    ),

    imputed as (
        {{ preflight.impute_account_key('imputed_by_sheet', 'ad_hash') }}
    )

    -- A renamed account takes its latest name.
    select
        * exclude (ad_hash) replace (
            coalesce(
                arg_max(account, (coalesce(last_day, date '1900-01-01'), account))
                    over (partition by account_key),
                account_key
            ) as account
        )
    from imputed
{% endmacro %}

{#- Returns the rows of `relation`, with a NULL `account_key` replaced by the unique key among the
    rows that share `partition_columns`. -#}
{% macro impute_account_key(relation, partition_columns) %}
    {#- A window over these wide rows is slow, and most histories name every account or none. #}
    {%- set is_partly_named = preflight.has_rows(
        ref('preflight', 'stg_ad_dimensions'),
        "is_usable having count(nullif(trim(concat(account, account_id)), '')) not in (0, count(*))"
    ) == 'true' %}
    select
        *
        {%- if is_partly_named %} replace (
            coalesce(account_key, {{ preflight.get_unique_value_over('account_key', partition_columns) }})
                as account_key
        )
        {%- endif %}
    from {{ relation }}
{% endmacro %}
