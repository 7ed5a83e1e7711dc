{#- Returns a query for the rows of `relation`, whose `feature_` columns are text, with the
    timestamp `seen_at` and the `features` struct that the click model reads. -#}
{% macro add_click_features(relation) %}
    {% set features = preflight.get_loaded_fields('feature_', ['click_logs']) %}
    {% set time_features = [
        'feature_timestamp', 'feature_datetime', 'feature_time', 'feature_date', 'feature_hour',
    ] | select('in', features) | list %}

    with with_timestamps as (
        select
            *,
            {% for feature in time_features %}
                case
                    {% if feature == 'feature_hour' %}
                        -- Avazu's YYMMDDHH format
                        when length({{ feature }}) = 8 then try_strptime({{ feature }}, '%y%m%d%H')
                    {% endif %}
                    when {{ feature }} like '____-__-__%' then try_cast({{ feature }} as timestamp)
                    -- Unix time in seconds or milliseconds
                    when length({{ feature }}) in (10, 13)
                        then make_timestamp(try_cast(left({{ feature }}, 10) as bigint) * 1000000)
                end as parsed_{{ feature }},
            {% endfor %}
            coalesce(
                {% for feature in time_features %}parsed_{{ feature }}, {% endfor %}null::timestamp
            ) as seen_at
        from {{ relation }}
    )

    select
        *,
        -- A timestamp does not recur at scoring time, so its feature is the hour of the day.
        {
            {% for feature in features %}
                '{{ feature }}':
                {% if feature in time_features %}
                    coalesce(
                        strftime(parsed_{{ feature }}, '%H'),
                        {{ preflight.normalize_identifier(feature) }}
                    ),
                {% else %}
                    {{ preflight.normalize_identifier('"' ~ feature ~ '"') }},
                {% endif %}
            {% endfor %}
            'weekday': strftime(seen_at, '%a')
        } as features
    from with_timestamps
{% endmacro %}
