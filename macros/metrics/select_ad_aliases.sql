{#- Returns `kind`, `alias`, `ad_key` and `account` for each id and name of the first-party ads in
    `ads`, a relation with the columns of `select_reported_ads`, and of their parents. -#}
{% macro select_ad_aliases(ads) %}
    {#- In order of priority: an alias that is one ad's id and another's name means the first. #}
    {%- set columns_by_kind = {
        'ad': ['ad_id', 'platform_ad_id', 'ad_name'],
        'ad_set': ['ad_set_id', 'ad_set_name'],
        'campaign': ['campaign_id', 'campaign_name'],
    } %}
    with all_aliases as (
        {%- for kind, columns in columns_by_kind.items() %}
        {%- for column in columns %}
        select
            '{{ kind }}' as kind,
            {{ preflight.normalize_key(column) }} as alias,
            ad_key,
            account,
            {{ loop.index }} as priority
        from {{ ads }}
        where not is_external and {{ column }} is not null
        union all
        {%- endfor %}
        {%- endfor %}
        -- An ad's former names have the last priority.
        select distinct
            'ad' as kind,
            {{ preflight.normalize_key('dimensions.ad_name') }} as alias,
            ads.ad_key,
            ads.account,
            {{ columns_by_kind.ad | length + 1 }} as priority
        from {{ ref('preflight', 'int_ad_dimensions') }} as dimensions
        inner join {{ ads }} as ads on dimensions.ad_key = ads.ad_key
        where not ads.is_external and dimensions.ad_name <> ads.ad_name
    )

    select distinct kind, alias, ad_key, account
    from all_aliases
    qualify priority = min(priority) over (partition by account, kind, alias)
{% endmacro %}
