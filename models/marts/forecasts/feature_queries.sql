{#- The feature SQL as text, for `preflight export`. An exported bundle runs it on the tables
    `preflight_input` and `vocabulary`. #}
{% set ad_columns = preflight.get_scorable_columns() %}
{% set vocabulary = ref('preflight', 'vocabulary') %}
{% set ad_query = preflight.select_features('preflight_input', ad_columns)
    | replace(vocabulary | string, 'vocabulary') %}

select
    'ads' as kind,
    {{ ad_columns }} as columns,
    {{ preflight.quote_string(ad_query) }} as query,
    {{ preflight.quote_string(tojson(preflight.read_seed('vocabulary'))) }} as vocabulary
union all
select
    'clicks' as kind,
    {{ preflight.get_loaded_fields('feature_', ['click_logs']) }}::varchar[] as columns,
    {{ preflight.quote_string(preflight.add_click_features('preflight_input')) }} as query,
    '[]' as vocabulary
