{#- Returns a query that scores `relation` with the served ad models.

    `relation` has any of the columns of a candidates file. `tasks` is a task name or a list of
    them (default: all public tasks). The query has one row for each input row and task: the input
    columns, the prediction and its 80% interval. -#}
{% macro score(relation, tasks=none) %}
    {%- set columns = adapter.get_columns_in_relation(relation) if execute else [] %}
    {%- set column_names = columns | map(attribute='name') | list %}
    {%- set served_versions = ref('preflight', 'ml_served_versions') %}
    {%- set public_tasks = preflight.get_task_names(only_public=true) %}
    {%- set requested_tasks = ([tasks] if tasks is string else tasks or []) | map('lower') | list %}
    {%- set unknown_tasks = requested_tasks | reject('in', public_tasks) | list %}
    {#- `public_tasks` is empty during parsing. #}
    {%- if public_tasks and unknown_tasks %}
        {% do exceptions.raise_compiler_error(
            'preflight.score got unknown tasks ' ~ unknown_tasks
            ~ '. tasks must be a list from: ' ~ public_tasks | join(', ')
        ) %}
    {%- endif %}
    {%- set selected_tasks = (requested_tasks or public_tasks) | unique | list %}
    with
    preflight_scores as (
        select
            given,
            {{ preflight.score_ads('served.model_version', 'features', selected_tasks) }} as score,
            served.model_version
        from ({{ preflight.select_features(relation, column_names) }})
        cross join (select model_version from {{ served_versions }} where kind = 'ads') as served
    ),

    preflight_forecasts as (
        select
            given,
            score.unfamiliar,
            model_version,
            {{ preflight.unnest_forecasts('score', selected_tasks) }}
        from preflight_scores
    )

    select given.*, task, prediction, prediction_low, prediction_high, unfamiliar, model_version
    from preflight_forecasts
    where prediction is not null
{% endmacro %}

{#- Returns a query with two structs for each row of `relation`: `given`, the input row, and
    `features`. A scorable column that is not in `column_names` is NULL. Exported bundles store this
    SQL, and their reader depends on both struct names. -#}
{% macro select_features(relation, column_names) %}
    {%- set input_columns = column_names | map('lower') | list %}
    with
    preflight_input_columns as (
        select
            preflight_row as given
            {%- for column in preflight.get_scorable_columns() %}
            {%- set value = 'preflight_row."' ~ column ~ '"' if column in input_columns else 'null' %},
            {{ value }}::varchar as "{{ column }}"
            {%- endfor %},
            media as picture,
            null::varchar as picture_id
        from {{ relation }} as preflight_row
    ),
    preflight_normalized_input as ({{ preflight.normalize_labels('preflight_input_columns') }})
    select given, features from ({{ preflight.add_features('preflight_normalized_input') }})
{% endmacro %}

{#- Returns the names of the input columns that scoring reads. -#}
{% macro get_scorable_columns() %}
    {{ return(preflight.get_attribute_fields() + [
        'account', 'ad_name', 'ad_set_id', 'ad_set_name', 'campaign_id', 'campaign_name', 'date',
        'daily_budget', 'based_on', 'assumed_impressions', 'budget',
    ]) }}
{% endmacro %}
