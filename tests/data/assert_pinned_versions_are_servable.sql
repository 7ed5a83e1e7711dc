-- A pinned version must be stored, and must predict money in the reporting currency.
{% set invalid_pins %}
    with pins as (
        select
            settings.setting,
            lower(settings.value) as pinned_version,
            versions.model_version is not null as is_stored,
            versions.manifest ->> 'currency' as training_currency,
            {{ preflight.get_reporting_currency() }} as reporting_currency
        from {{ ref('preflight', 'stg_settings') }} as settings
        left join {{ ref('preflight', 'ml_stored_versions') }} as versions
            on versions.is_served
                and versions.kind = if(settings.setting = 'model_version', 'ads', 'clicks')
        where settings.setting in ('model_version', 'click_model_version')
            and settings.value is not null
    )

    select
        'settings.csv' as file,
        setting || ' is ' || pinned_version || if(
            is_stored,
            format(
                ', which forecasts money in {0}, and results are reported in {1}. '
                || 'Remove the pin, or set reporting_currency to {0}.',
                training_currency, reporting_currency
            ),
            ', and no intact version of that name is stored. See model_versions.'
        ) as message
    from pins
    where not is_stored or training_currency <> reporting_currency
{% endset %}

{{ preflight.raise_on_errors(invalid_pins) }}
