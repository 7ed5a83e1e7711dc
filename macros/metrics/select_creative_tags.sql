{#- Returns the user's tag sheets merged into one row per `account` and `alias` (an ad's id or
    name). A row without an account takes that of the candidate, or of the ad in `ads`, that it
    names. `ads` is a relation with the columns of `select_reported_ads`. -#}
{% macro select_creative_tags(ads) %}
    {%- set fields = preflight.get_attribute_fields() %}
    with

    tag_rows as (
        select
            creatives.*,
            {{ preflight.normalize_key('coalesce(creatives.ad_id, creatives.ad_name)') }} as alias,
            {{ preflight.normalize_key('creatives.ad_name') }} as name_alias,
            parse_filename(sheets.file, true) as file_stem,
            sheets.file
        from {{ ref('preflight', 'stg_creatives') }} as creatives
        inner join {{ ref('preflight', 'base_sheets') }} as sheets
            on creatives.sheet_id = sheets.sheet_id
        where creatives.is_usable
            and sheets.source = 'tags'
            and not sheets.is_outside
            and lower(creatives.label_origin) is distinct from 'generated'
            and coalesce(creatives.ad_id, creatives.ad_name) is not null
    ),

    taggable_ads as (
        select account, ad_id, ad_name from {{ ads }} where not is_external
        union all
        select account, ad_id, ad_name from {{ ref('preflight', 'int_candidate_accounts') }}
    ),

    accounts_by_alias as (
        select alias, list(distinct {{ preflight.normalize_key('account') }}) as accounts
        from (
            select
                account,
                unnest([{{ preflight.normalize_key('ad_id') }}, {{ preflight.normalize_key('ad_name') }}])
                    as alias
            from taggable_ads
            where account is not null
        )
        where alias in (select unnest([tag_rows.alias, tag_rows.name_alias]) from tag_rows)
        group by alias
    ),

    tag_rows_with_accounts as (
        select
            tag_rows.* exclude (account),
            if(
                tag_rows.account is null,
                coalesce(by_id.accounts, by_name.accounts, []),
                [{{ preflight.normalize_key('tag_rows.account') }}]
            ) as accounts
        from tag_rows
        left join accounts_by_alias as by_id on tag_rows.alias = by_id.alias
        left join accounts_by_alias as by_name on tag_rows.name_alias = by_name.alias
    )

    select
        if(len(accounts) = 1, accounts[1], null) as account,
        alias,
        -- A row that matches ads in several accounts is applied to none of them.
        bool_or(len(accounts) > 1) as is_ambiguous,
        -- The file whose name sorts last overrides the others.
        arg_max(file, (file_stem, file)) as file,
        arg_max(name_alias, (file_stem, file)) as name_alias,
        {%- for field in fields %}
        arg_max("{{ field }}", (file_stem, file, "{{ field }}")) as "{{ field }}",
        {%- endfor %}
        -- Rows within one sheet have no precedence, so two values for one field are an error.
        {%- for field in fields %}
        count(distinct (sheet_id, lower("{{ field }}"))) filter (where "{{ field }}" is not null)
        > count(distinct sheet_id) filter (where "{{ field }}" is not null)
        {{- ' or' if not loop.last }}
        {%- endfor %} as is_contradictory
    from tag_rows_with_accounts
    group by all
{% endmacro %}
