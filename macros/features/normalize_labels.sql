{#- Returns a query for the rows of `relation` with every categorical field normalized and mapped
    through the `vocabulary` seed. A NULL field is parsed from `ad_name`: by the `name_pattern`
    setting, else by the vocabulary words that the name contains.

    `names` is a relation with every `ad_name` of `relation`, if one is cheaper to scan. -#}
{% macro normalize_labels(relation, names=none) %}
    {%- set label_config = preflight.get_label_config() %}
    {%- set categories = label_config.categories %}
    {%- set name_pattern = label_config.name_pattern %}
    {%- set name_fields = ['format', 'theme', 'language'] %}
    {%- set vocabulary_fields = name_fields + ['platform', 'audience_gender', 'conversion_event'] %}
    with
    preflight_name_words as (
        select
            ad_name,
            unnest(regexp_extract_all(lower(ad_name), '\pL+')) as word
        from (select distinct ad_name from {{ names or relation }})
    ),

    preflight_name_labels as (
        select
            words.ad_name
            {%- for field in name_fields %},
            {{ preflight.get_unique_value(
                "if(vocabulary.field = '" ~ field ~ "', vocabulary.meaning, null)"
            ) }} as {{ field }}
            {%- endfor %}
        from preflight_name_words as words
        inner join {{ ref('preflight', 'vocabulary') }} as vocabulary
            on words.word = vocabulary.word and vocabulary.is_name_tag
        group by all
    ),

    -- A step of its own, because DuckDB does not share expressions between a CASE's branches
    preflight_lowercase as (
        select * replace (
            {%- for field in categories %}
            {{ preflight.lowercase_label('"' ~ field ~ '"') }} as "{{ field }}"{{ ',' if not loop.last }}
            {%- endfor %}
        )
        from {{ relation }}
    ),

    preflight_normalized as (
        select ads.* replace (
            {%- for field in categories %}
            coalesce(
                {{ preflight.remove_placeholder('ads."' ~ field ~ '"') }}
                {%- if field in name_pattern.fields %},
                {{ preflight.normalize_label(
                    'regexp_extract(ads.ad_name, ' ~ preflight.quote_string(name_pattern.regex)
                    ~ ', ' ~ name_pattern.fields ~ ')."' ~ field ~ '"'
                ) }}
                {%- endif %}
                {%- if field in name_fields %}, name_labels.{{ field }}{% endif %}
            ) as "{{ field }}"{{ ',' if not loop.last }}
            {%- endfor %}
        )
        from preflight_lowercase as ads
        left join preflight_name_labels as name_labels on ads.ad_name = name_labels.ad_name
    )

    select ads.* replace (
        {%- for field in categories if field.startswith('tag_') %}
        case
            when ads."{{ field }}" in ('y', 'true') then 'yes'
            when ads."{{ field }}" in ('n', 'false') then 'no'
            else ads."{{ field }}"
        end as "{{ field }}",
        {%- endfor %}
        {%- for field in vocabulary_fields %}
        coalesce({{ field }}_words.meaning, ads.{{ field }}) as {{ field }}{{ ',' if not loop.last }}
        {%- endfor %}
    )
    from preflight_normalized as ads
    {%- for field in vocabulary_fields %}
    left join {{ ref('preflight', 'vocabulary') }} as {{ field }}_words
        on ads.{{ field }} = {{ field }}_words.word and {{ field }}_words.field = '{{ field }}'
    {%- endfor %}
{% endmacro %}

{#- Returns the SQL expression `label` trimmed, in lower case and with underscores as spaces. -#}
{% macro lowercase_label(label) -%}
    lower(trim(replace({{ label }}::varchar, '_', ' ')))
{%- endmacro %}

{#- Returns `lowercase_label`, with NULL for an empty string. -#}
{% macro normalize_label(label) -%}
    nullif({{ preflight.lowercase_label(label) }}, '')
{%- endmacro %}

{#- Returns a SQL expression for the canonical value that the `vocabulary` seed gives `label` in
    `field`, else the normalized `label`. The lookup is inlined, so it needs no join. -#}
{% macro map_vocabulary(field, label) -%}
    {%- set entries = preflight.read_seed('vocabulary') | selectattr('field', 'eq', field) | list %}
    coalesce(
        list_extract(
            [{% for entry in entries %}{{ preflight.quote_string(entry.meaning) }}, {% endfor %}null],
            list_position(
                [{% for entry in entries %}{{ preflight.quote_string(entry.word) }}, {% endfor %}''],
                {{ preflight.normalize_label(label) }}
            )
        ),
        {{ preflight.normalize_label(label) }}
    )
{%- endmacro %}

{#- Returns the lowercase `label`, or NULL if it is empty or a platform's word for a missing value.
    DuckDB would plan `in (...)` as a join. -#}
{% macro remove_placeholder(label) -%}
    if(
        list_position(['', 'invalid', 'unknown', 'unspecified', 'undefined', '(not set)'], {{ label }}) > 0,
        null,
        {{ label }}
    )
{%- endmacro %}
