{#- Returns the rows of `relation` with their attributes overridden by the user's tag sheets,
    matched by id or else by name, plus the matching `tag_alias` and `tag_file`.

    `eligible` is a SQL predicate over the alias `ads` for the rows that may be tagged. `tags` is
    the relation of tags, by default `int_creative_tags`. -#}
{% macro join_creative_tags(relation, eligible='true', tags=none) %}
    {%- set tags = tags or ref('preflight', 'int_creative_tags') %}
    {%- set joins = [
        {'alias': 'by_id', 'tag_key': 'alias', 'ad_column': 'ads.ad_id'},
        {'alias': 'by_name', 'tag_key': 'coalesce(name_alias, alias)', 'ad_column': 'ads.ad_name'},
    ] %}
    select
        ads.* replace (
            {%- for field in preflight.get_attribute_fields() %}
            coalesce(
                {#- A reported event is the one that the metrics count, so no tag overrides it. #}
                {%- if field == 'conversion_event' %}ads.conversion_event, {% endif -%}
                by_id."{{ field }}", by_name."{{ field }}", ads."{{ field }}"
            ) as "{{ field }}"{{ ',' if not loop.last }}
            {%- endfor %}
        ),
        coalesce(by_id.alias, by_name.alias) as tag_alias,
        coalesce(by_id.file, by_name.file) as tag_file
    from {{ relation }} as ads
    {%- for join in joins %}
    left join (
        select *, count(distinct account) over () as account_count
        from (select *, {{ join.tag_key }} as tag_key from {{ tags }} where not is_ambiguous)
        -- A key must be unique in its account. A row with an account overrides one without.
        qualify count(*) over (partition by account, tag_key) = 1
            and (account is not null or count(account) over (partition by tag_key) = 0)
    ) as {{ join.alias }}
        on {{ preflight.normalize_key(join.ad_column) }} = {{ join.alias }}.tag_key
            and {{ eligible }}
            -- An ad without an account matches a named account's tags only if there is one account.
            and if(
                ads.account is null,
                {{ join.alias }}.account is null or {{ join.alias }}.account_count = 1,
                {{ preflight.is_same_account(join.alias ~ '.account', 'ads.account') }}
            )
    {%- endfor %}
{% endmacro %}
