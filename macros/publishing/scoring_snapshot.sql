{#- Returns, by name, the queries whose results each release keeps in scoring/ for `preflight score`:
    what the candidate models read of history and of the served version. -#}
{% macro get_scoring_snapshot_queries() %}
    {% set queries = {} %}
    {#- A table that is about the build's own candidates keeps only its columns. #}
    {% set filters = {
        'base_sheets': "input_type not in ('candidates', 'plans')",
        'int_goal_forecasts': 'not is_backtest',
        'ml_ad_media': 'false',
        'int_launched_candidates': 'false',
        'int_nearest_ads': 'false',
        'what_ifs': 'false',
    } %}
    {% set select_lists = {
        'int_ad_dimensions': 'distinct ad_key, ad_name',
        'int_goal_forecasts':
            'ad_key, account, conversion_event, goal_exponent, estimate, expected_cpa, is_backtest',
    } %}
    {% for name in (filters | list + select_lists | list + [
        'dim_ads', 'int_account_currencies', 'int_ad_aliases', 'int_budget_pools',
        'int_creative_tags', 'int_exchange_rates', 'int_plan_lines', 'ml_launch_gates',
        'ml_served_models', 'ml_served_versions', 'stg_settings',
    ]) | unique %}
        {% set query %}
            select {{ select_lists.get(name, '*') }}
            from {{ graph.nodes['model.preflight.' ~ name].relation_name }}
            where {{ filters.get(name, 'true') }}
        {% endset %}
        {% do queries.update({name: query}) %}
    {% endfor %}
    {{ return(queries) }}
{% endmacro %}
