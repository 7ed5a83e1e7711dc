{#- Returns the standard normal CDF at `z_score`, by a tanh approximation with error below 0.0002. -#}
{% macro compute_normal_cdf(z_score) -%}
    ((1 + tanh(0.7988 * ({{ z_score }}) * (1 + 0.04417 * ({{ z_score }}) ** 2))) / 2)
{%- endmacro %}

{#- Returns two select items, `<prefix>_low` and `<prefix>_high`: the 80% interval of a log-normal
    variable with median `median` and log-scale standard deviation `log_sd`. -#}
{% macro select_lognormal_interval(median, log_sd, prefix) -%}
    {%- set z_score = 1.28 -%}
    {{ median }} * exp(-{{ z_score }} * {{ log_sd }}) as {{ prefix }}_low,
    {{ median }} * exp({{ z_score }} * {{ log_sd }}) as {{ prefix }}_high
{%- endmacro %}

{#- Returns an aggregate: the Poisson deviance of the counts `observed` given the means `expected`.
    The sum is in decimals, so that it does not depend on row order. -#}
{% macro compute_poisson_deviance(observed, expected) -%}
    2 * sum((
        if({{ observed }} > 0, {{ observed }} * ln({{ observed }} / greatest({{ expected }}, 1e-6)), 0)
        - {{ observed }} + {{ expected }}
    )::decimal(38, 8))::double
{%- endmacro %}
