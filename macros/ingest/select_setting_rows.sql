{#- A query for the rows of settings.csv, each validated against `setting_defaults`. It returns
    `sheet_id`, `line`, `setting`, `value`, `currency`, `row_status` and `error_message`. -#}
{% macro select_setting_rows() %}
    with

    cells as (
        select
            * replace (if(setting ilike 'goal' and value ilike 'roas', 'roi', value) as value),
            {{ preflight.slugify('setting') }} as slug
        from ({{ preflight.select_sheet_rows(
            ['settings'], ['setting', 'value', 'number_value', 'date_value', 'currency']
        ) }})
    ),

    parsed as (
        select
            sheet_id,
            line,
            row_status,
            error_message,
            -- Aliases get their canonical names.
            case slug
                when 'currency' then 'reporting_currency'
                else regexp_replace(
                    regexp_replace(slug, '^target_', 'floor_'), '^floor_roas', 'floor_roi'
                )
            end as setting,
            upper(nullif(currency, '')) as currency,
            trim(regexp_replace(value, '\s*[\r\n]\s*', ' ', 'g')) as text_value,
            {{ preflight.parse_number('cells.number_value', 'decimal(30, 12)') }} as number_value,
            {{ preflight.parse_date('cells.date_value') }} as date_value
        from cells
        where value <> '' and row_status <> 'skipped'
    ),

    with_rules as (
        select
            parsed.*,
            -- 'number', 'date' or a regular expression. It is NULL for an unknown setting.
            if(
                regexp_full_match(parsed.setting, 'rate_[a-z]{3}|floor_(cpa|cpc|roi)_.+'),
                'number',
                defaults.allowed
            ) as allowed,
            coalesce(defaults.expected, 'a number above 0') as expected,
            case
                when parsed.setting in ('min_share', 'max_step') then number_value between 0 and 1
                when parsed.setting = 'gross_margin' then number_value > 0 and number_value <= 1
                when parsed.setting = 'max_share' then number_value >= 1
                when parsed.setting = 'attribution_days' then number_value between 0 and 365
                when parsed.setting = 'explained_candidates' then number_value between 0 and 1e9
                -- Without a percent sign, 0.9 more likely means 0.9% than 90%.
                when parsed.setting in ('floor_ctr', 'floor_cvr', 'floor_engagement_score')
                    then number_value > 0 and ('%' in text_value or number_value < 0.1)
                else number_value > 0
            end as is_in_range
        from parsed
        left join {{ ref('preflight', 'setting_defaults') }} as defaults
            on parsed.setting = defaults.setting
    ),

    classified as (
        select
            * replace (
                case
                    when row_status <> 'usable' then row_status
                    when allowed is null then 'unknown_setting'
                    when not case allowed
                        when 'number' then coalesce(is_in_range, false)
                        when 'date' then date_value is not null
                        else regexp_full_match(lower(text_value), allowed)
                    end then 'invalid_value'
                    when count(distinct (text_value, currency)) over (partition by setting) > 1
                        then 'conflicting_values'
                    else 'usable'
                end as row_status
            )
        from with_rules
    )

    select
        sheet_id,
        line,
        setting,
        case
            when allowed = 'number' then number_value::double::varchar
            when allowed = 'date' then date_value::varchar
            when setting = 'goal' then replace(lower(text_value), ' ', '_')
            else text_value
        end as value,
        if(regexp_matches(setting, '^floor_(cpa|cpc|retained)'), currency, null) as currency,
        row_status,
        case row_status
            when 'unknown_setting' then format('there is no setting named "{}"', setting)
            when 'invalid_value'
                then format('{} is "{}", and must be {}', setting, text_value, expected)
            when 'conflicting_values' then format('{} is set twice, to different values', setting)
            else error_message
        end as error_message
    from classified
{% endmacro %}
