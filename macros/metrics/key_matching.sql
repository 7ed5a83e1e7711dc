{#- Returns the SQL expression `text` as a join key for ids and names: lower case, trimmed, and
    with ASCII apostrophes. -#}
{% macro normalize_key(text) -%}
    replace(lower(trim({{ text }})), '’', '''')
{%- endmacro %}

{#- Returns a SQL predicate: whether the expressions `left` and `right` can name the same account.
    NULL, an unnamed account, matches any account. -#}
{% macro is_same_account(left, right) -%}
    ({{ preflight.normalize_key(left) }} = {{ preflight.normalize_key(right) }}) is not false
{%- endmacro %}
