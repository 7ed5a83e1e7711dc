{#- Returns the names of the categorical fields that are known before launch: the labels of the
    `fields` seed, then the user's `tag_` columns. -#}
{% macro get_category_fields() %}
    {{ return(preflight.get_label_config().categories) }}
{% endmacro %}

{#- Returns the names of the categorical fields, then those of the copy and media fields. -#}
{% macro get_attribute_fields() %}
    {{ return(preflight.get_category_fields() + preflight.get_field_names('copy')) }}
{% endmacro %}

{#- Returns a dictionary with `categories`, the categorical field names, and `name_pattern`, the
    result of `compile_name_pattern` for the setting of that name. -#}
{% macro get_label_config() %}
    {% set standard_fields = preflight.get_field_names('label') %}
    {% set query %}
        select
            array({{ preflight.select_loaded_fields('tag_', ['history', 'creatives']) }}) as tags,
            {{ preflight.get_setting('name_pattern') }} as pattern
    {% endset %}
    {% set row = (preflight.fetch_rows(query) or [{}])[0] %}
    {% set name_pattern = preflight.compile_name_pattern(row.pattern or '', standard_fields) %}
    {% set pattern_tags = name_pattern.fields | reject('in', standard_fields) | list %}
    {% set custom_fields = ((row.tags or []) + pattern_tags) | unique | sort %}
    {{ return({'categories': standard_fields + custom_fields, 'name_pattern': name_pattern}) }}
{% endmacro %}

{#- Compiles `pattern`, such as `{occasion}_{format}`, and returns a dictionary with `regex` and
    `fields`, the field of each capture group. A placeholder that is not in `standard_fields`
    gets the prefix `tag_`. In a pattern without braces, every word is a placeholder. -#}
{% macro compile_name_pattern(pattern, standard_fields) %}
    {% set placeholder_regex = '\\{(\\w+)\\}' if '{' in pattern else '([^\\W_]+)' %}
    {% set special_character_regex = '([^\\w\\s\\x80-\\U0010ffff])' %}
    {% set regex_parts = [] %}
    {% set fields = [] %}
    {#- The split alternates between literal text and placeholder names. #}
    {% for token in modules.re.split(placeholder_regex, pattern) %}
        {% if loop.index is odd %}
            {% do regex_parts.append(modules.re.sub(special_character_regex, '\\\\\\1', token)) %}
        {% else %}
            {% set name = token | lower %}
            {% set is_field_name = name in standard_fields or name.startswith('tag_') %}
            {% do regex_parts.append('(.+?)') %}
            {% do fields.append(name if is_field_name else 'tag_' ~ name) %}
        {% endif %}
    {% endfor %}
    {#- Ignore a suffix such as `_v2` that follows the last placeholder and repeats its separator. #}
    {% set allows_suffix = regex_parts | length > 3 and not regex_parts[-1] %}
    {% set suffix_regex = '(?:' ~ regex_parts[-3] ~ '.*)?' if allows_suffix else '' %}
    {{ return({'regex': '^' ~ regex_parts | join ~ suffix_regex ~ '$', 'fields': fields}) }}
{% endmacro %}
