{#- Returns a SQL predicate: whether an event of `account` overlaps `first_day` to `last_day`. -#}
{% macro overlaps_event(account, first_day, last_day) -%}
    {%- set calendar = ref('preflight', 'int_calendar') -%}
    {%- if preflight.has_rows(calendar) == 'true' -%}
        exists (
            select 1 from {{ calendar }} as calendar
            where calendar.account is not distinct from {{ account }}
                and calendar.start_date <= {{ last_day }} and calendar.end_date >= {{ first_day }}
        )
    {%- else -%}
        false
    {%- endif -%}
{%- endmacro %}

{#- Returns the fraction of the period of the alias `metrics` that is from `first_day` to `last_day`. -#}
{% macro get_overlap_fraction(metrics, first_day, last_day) -%}
    (
        greatest(least({{ metrics }}.period_end, {{ last_day }}) - greatest({{ metrics }}.period_start, {{ first_day }}) + 1, 0)
        / ({{ metrics }}.period_end - {{ metrics }}.period_start + 1)
    )
{%- endmacro %}

{#- Returns whether the `conversion_event` of the alias `rows` can be an order in the shop. -#}
{% macro is_sale_event(rows) -%}
    coalesce({{ rows }}.conversion_event, '') not in (
        'lead', 'message', 'registration', 'install', 'link click', 'page view', 'engagement', 'video view'
    )
{%- endmacro %}
