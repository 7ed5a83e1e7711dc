{#- Returns a SQL expression for a deterministic sample of a normal distribution with mean 0 and
    `standard_deviation`. It is the Box-Muller transform of two hashes of the SQL expression
    `row_key` and the string `seed`. -#}
{% macro sample_seeded_normal(standard_deviation, row_key, seed) -%}
    {{ standard_deviation }} * sqrt(-2 * ln((hash({{ row_key }}, '{{ seed }}') + 1.0) / 2 ** 64))
    * cos(2 * pi() * hash('{{ seed }}', {{ row_key }}, 1) / 2 ** 64)
{%- endmacro %}
