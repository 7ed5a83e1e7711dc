{#-
    The on-run-end hook. Publishes a release if `results`, dbt's list of node results, comes from a
    `dbt build` that ran every Preflight node, or those of the `candidates` selector, and had no failure.
-#}
{% macro publish_release(results) %}
    {% if not execute or flags.WHICH != 'build' or flags.EMPTY %}
        {{ return('') }}
    {% endif %}
    {% set required_nodes = graph.nodes.values()
        | selectattr('package_name', 'eq', 'preflight')
        | selectattr('config.enabled')
        | selectattr('resource_type', 'in', ['model', 'seed', 'test'])
        | list %}
    {% set successful_ids = results
        | selectattr('status', 'in', ['success', 'pass', 'warn', 'no-op'])
        | map(attribute='node.unique_id')
        | list %}
    {% if successful_ids | length < results | length %}
        {% do print('Preflight published nothing, because the build failed.') %}
    {% elif required_nodes | rejectattr('unique_id', 'in', successful_ids) | list
        and invocation_args_dict.selector != 'candidates' %}
        {% do log('Preflight published nothing, because only part of it was built.', info=true) %}
    {% else %}
        {% set public_models = required_nodes | selectattr('access', 'eq', 'public') %}
        {% do print(preflight.write_release(public_models)) %}
        {% set history_files = graph.nodes['model.preflight.stg_history_files'].relation_name %}
        {% do run_query('update ' ~ history_files ~ ' set is_published = true') %}
    {% endif %}
{% endmacro %}

{#-
    Copies the graph nodes `public_models` to Parquet files in a draft directory, and has the plugin
    complete and publish it. Returns the summary for the terminal.
-#}
{% macro write_release(public_models) %}
    {% set draft_directory = run_query('select preflight_create_release_draft()')[0][0] %}
    {#- Forecast values rarely repeat, so a larger dictionary only delays plain encoding. #}
    {% set parquet_options = '(dictionary_size_limit 10000, write_bloom_filter false)' %}
    {% set views = preflight.get_published_views() %}
    {% set table_metadata = [] %}
    {% set copy_statements = [] %}
    {% for node in public_models %}
        {% do table_metadata.append({
            'name': node.name,
            'description': node.description,
            'columns': preflight.get_column_descriptions(node),
            'view_query': views.get(node.name)
        }) %}
        {% set path = preflight.quote_string(draft_directory ~ '/' ~ node.name ~ '.parquet') %}
        {% do copy_statements.append(
            'copy (from ' ~ node.relation_name ~ ') to ' ~ path ~ ' ' ~ parquet_options
        ) %}
    {% endfor %}
    {% for name, query in preflight.get_scoring_snapshot_queries().items() %}
        {% set path = preflight.quote_string(draft_directory ~ '/scoring/' ~ name ~ '.parquet') %}
        {% do copy_statements.append('copy (' ~ query ~ ') to ' ~ path) %}
    {% endfor %}
    {% do run_query(copy_statements | join(';')) %}
    {% set publish_query %}
        select preflight_publish_release(
            {{ preflight.quote_string(draft_directory) }},
            {{ preflight.quote_string(tojson(table_metadata)) }},
            {{ preflight.quote_string(preflight.get_table_macro_statements() | join(';')) }}
        )
    {% endset %}
    {{ return(run_query(publish_query)[0][0]) }}
{% endmacro %}

{#-
    Returns the description of each column of the graph node `node`, by column name. A model with
    `meta.has_metric_columns` has a column for every metric, which the field definitions describe.
-#}
{% macro get_column_descriptions(node) %}
    {% set descriptions = {} %}
    {% if node.config.meta.has_metric_columns %}
        {% for definition in preflight.get_field_definitions(['result']) %}
            {% do descriptions.update({definition.field: definition.description}) %}
        {% endfor %}
    {% endif %}
    {% for column in node.columns.values() %}
        {% do descriptions.update({column.name: column.description}) %}
    {% endfor %}
    {{ return(descriptions) }}
{% endmacro %}
