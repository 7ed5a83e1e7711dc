{#- Runs `query` at compile time and returns its rows as dictionaries. Returns [] during parsing
    and while `required_relation` (default: base_sheets) does not exist. -#}
{% macro fetch_rows(query, required_relation=none) %}
    {% set required_relation = required_relation or ref('preflight', 'base_sheets') %}
    {% if not execute or not load_relation(required_relation) %}
        {{ return([]) }}
    {% endif %}
    {{ return(preflight.run_cached_query(query)) }}
{% endmacro %}

{#- Returns the rows of `query` as dictionaries. They are cached for the dbt invocation, in which a
    model is built only once. They are transferred as JSON, because dbt's agate tables infer types
    from values. -#}
{% macro run_cached_query(query) %}
    {% set cache = graph.setdefault('preflight_' ~ invocation_id, {}) %}
    {% if query not in cache %}
        {% set result = run_query('select to_json(list(entry))::varchar from (' ~ query ~ ') entry') %}
        {% do cache.update({query: fromjson(result[0][0] or '[]')}) %}
    {% endif %}
    {{ return(cache[query]) }}
{% endmacro %}

{#- Returns the SQL literal `true` if a row of `relation` satisfies `condition` at compile time,
    else `false`. The constant lets DuckDB skip a scan that would return no rows. -#}
{% macro has_rows(relation, condition='true') -%}
    {%- set query = 'select 1 as has_row from ' ~ relation ~ ' where ' ~ condition ~ ' limit 1' -%}
    {{ 'true' if preflight.fetch_rows(query, relation) else 'false' }}
{%- endmacro %}

{#- Returns the rows of the seed `name` as dictionaries, or [] during parsing. It reads the CSV
    file, because `dbt build --empty` leaves the seed's table without rows. -#}
{% macro read_seed(name) %}
    {% if not execute %}
        {{ return([]) }}
    {% endif %}
    {% set seed = graph.nodes['seed.preflight.' ~ name] %}
    {% set path = seed.root_path ~ '/' ~ seed.original_file_path %}
    {#- read_csv treats its argument as a glob. #}
    {% set escaped_path = modules.re.sub('([*?[])', '[\\1]', path) %}
    {% set query = 'from read_csv(' ~ preflight.quote_string(escaped_path) ~ ', header = true)' %}
    {{ return(preflight.run_cached_query(query)) }}
{% endmacro %}
