{#- Returns `name` as it appears in a setting's name: lower case, with underscores between words. -#}
{% macro slugify(name) -%}
    trim(regexp_replace(lower({{ name }}), '[^\pL\pM\pN]+', '_', 'g'), '_')
{%- endmacro %}

{#- Returns the scopes that a `floor_<goal>_<scope>` setting may name, as a list of SQL expressions on
    the alias `ads`. The narrowest scope is first. -#}
{% macro get_target_scopes(ads) %}
    {{ return([
        preflight.slugify(ads ~ '.campaign_id'),
        preflight.slugify(ads ~ '.campaign_name'),
        preflight.slugify(ads ~ ".account || ' ' || " ~ ads ~ '.conversion_event'),
        preflight.slugify(ads ~ '.account'),
        preflight.slugify(ads ~ '.conversion_event'),
    ]) }}
{% endmacro %}

{#- Returns a one-row query of the user's targets. `by_setting` maps each setting's name to its value,
    with money in the reporting currency. -#}
{% macro select_user_targets() %}
    select
        map(list(setting), list(value::double * coalesce(user_input_rate, 1))) as by_setting,
        bool_or(regexp_matches(setting, '^floor_(cpa|cpc|roi)_')) as has_scopes
    from {{ ref('preflight', 'stg_settings') }} as settings
    left join {{ ref('preflight', 'int_exchange_rates') }} as exchange_rates
        on settings.currency = exchange_rates.currency_label and exchange_rates.is_directory_scope
    where setting like 'floor%' and value is not null
{% endmacro %}

{#- Returns the user's narrowest target for the task `goal` and the alias `ads`, or NULL. The query
    must join `select_user_targets` as `user_targets`. -#}
{% macro get_user_target(ads, goal) -%}
    coalesce(
        {%- for scope in preflight.get_target_scopes(ads) %}
        if(
            user_targets.has_scopes,
            user_targets.by_setting['floor_' || {{ goal }} || '_' || {{ scope }}],
            null
        ),
        {%- endfor %}
        user_targets.by_setting['floor_' || {{ goal }}]
    )
{%- endmacro %}
