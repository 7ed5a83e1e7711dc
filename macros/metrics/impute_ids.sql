{#- Returns the rows of `relation`, with the ids and parent names that one export omits imputed
    from other exports of the same account. A campaign or ad set without any id uses its name. -#}
{% macro impute_ids(relation) %}
    {%- set account_columns = 'origin, network, account_key' %}
    {%- set name_columns = {'campaign': 'campaign_name', 'ad_set': 'campaign_name, ad_set_name'} %}
    with

    with_parent_names as (
        select
            * replace (
                {%- for parent in name_columns %}
                coalesce(
                    {{ parent }}_name,
                    if(ad_name is null, null, {{ preflight.get_unique_value_over(
                        parent ~ '_name', account_columns ~ ', ad_name, ad_id'
                    ) }})
                ) as {{ parent }}_name{{ ',' if not loop.last }}
                {%- endfor %}
            ),
            hash({{ account_columns }}) as account_hash
        from {{ relation }}
    ),

    with_parent_ids as (
        select
            * replace (
                {%- for parent, columns in name_columns.items() %}
                coalesce(
                    {{ parent }}_id,
                    if({{ parent }}_name is null, null, {{ preflight.get_unique_value_over(
                        parent ~ '_id', 'account_hash, ' ~ columns
                    ) }}),
                    {{ parent }}_name
                ) as {{ parent }}_id{{ ',' if not loop.last }}
                {%- endfor %}
            )
        from with_parent_names
    ),

    imputed_ad_ids as (
        select
            without_id.dimension_hash,
            {{ preflight.get_unique_value('with_id.ad_id') }} as ad_id
        from with_parent_ids as without_id
        inner join with_parent_ids as with_id
            on without_id.ad_name = with_id.ad_name
                and without_id.account_hash = with_id.account_hash
                and (without_id.campaign_id = with_id.campaign_id) is not false
                and (without_id.ad_set_id = with_id.ad_set_id) is not false
        where without_id.ad_id is null and with_id.ad_id is not null
        group by without_id.dimension_hash
    )

    select
        dimensions.* exclude (account_hash) replace (
            coalesce(dimensions.ad_id, imputed_ad_ids.ad_id) as ad_id
        )
    from with_parent_ids as dimensions
    left join imputed_ad_ids on dimensions.dimension_hash = imputed_ad_ids.dimension_hash
{% endmacro %}
