with labels as (
    {% for task, horizon_days in preflight.get_cohort_task_horizons().items() %}
        select
            ad_key,
            is_outside,
            '{{ task }}' as task,
            {{ task }} * {{ task }}_installs as numerator,
            {{ task }}_installs as denominator,
            -- An external label without a date is available at every backtest cutoff.
            coalesce(
                {{ preflight.to_day_number('last_cohort_date') }} + {{ horizon_days }},
                if(is_outside, 0, null)
            ) as known_day
        from {{ ref('preflight', 'table_b') }}
        union all
    {% endfor %}
    select
        ad_key,
        false as is_outside,
        'cross_platform_lift' as task,
        other_platform_clicks as numerator,
        other_platform_expected_clicks as denominator,
        null as known_day
    from {{ ref('preflight', 'ml_platform_lifts') }}
)

select * from labels
where numerator is not null and denominator is not null
-- External labels are used only for a task that also has first-party labels.
qualify bool_or(not is_outside) over (partition by task)
