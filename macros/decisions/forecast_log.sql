{#- Returns the id of the forecast log entry that a row was read from: its directory's name. -#}
{% macro get_log_entry_id() -%}
    parse_filename(parse_dirpath(filename))
{%- endmacro %}

{#- Returns the UTC timestamp that `entry_id` encodes. -#}
{% macro parse_log_entry_time(entry_id) -%}
    strptime({{ entry_id }}, '%Y%m%dT%H%M%S%f')
{%- endmacro %}

{#- Returns a condition that is false if `entry_id` was published after the `as_of` setting. -#}
{% macro is_log_entry_visible(entry_id) -%}
    ({{ entry_id }}[:8] <= strftime({{ preflight.get_setting('as_of', 'date') }}, '%Y%m%d')) is not false
{%- endmacro %}

{#- Returns a key of what the action in the alias `actions` concerns, which is equal between lists. -#}
{% macro build_action_subject(actions) -%}
    to_json(case
        when {{ actions }}.action in ('check', 'make creatives')
            then [{{ actions }}.action, {{ actions }}.account, {{ actions }}.platform, {{ actions }}.ad_id]
        when {{ actions }}.action in ('launch', 'test') then ['candidate', {{ actions }}.ad_id]
        when {{ actions }}.ad_id is not null then ['ad', {{ actions }}.ad_id]
        else [{{ actions }}.account, {{ actions }}.platform, {{ actions }}.campaign_id, {{ actions }}.ad_set_id]
    end)::varchar
{%- endmacro %}
