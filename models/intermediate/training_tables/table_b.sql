{{ config(materialized='view') }}

{% set attribute_columns = '"' ~ preflight.get_attribute_fields() | join('", "') ~ '"' %}
{% set cohort_tasks = preflight.get_cohort_task_horizons() | list %}
{% set label_columns = cohort_tasks | join(', ') %}

with

history_ads as (
    select
        ads.* replace (coalesce(cohorts.source_file, ads.tag_file, ads.source_file) as source_file),
        {% for task in cohort_tasks %}
            cohorts.{{ task }},
            cohorts.{{ task }}_installs,
        {% endfor %}
        -- A cohort without a date is no later than its ad's last day of delivery.
        if(cohorts.ad_key is null, null, coalesce(cohorts.last_cohort_date, ads.last_day))
            as last_cohort_date
    from {{ ref('preflight', 'dim_ads') }} as ads
    left join {{ ref('preflight', 'int_cohorts') }} as cohorts on ads.ad_key = cohorts.ad_key
    where
        not ads.is_external
        and coalesce(
            cohorts.ad_key, ads.tag_alias, ads.format, ads.theme, ads.cta, ads.headline, ads.body
        ) is not null
),

-- External rows, and first-party tag rows that have no retention and match no ad in history
sheet_rows as (
    select *
    from {{ ref('preflight', 'int_creatives') }} as creatives
    where is_external or (
            source = 'tags' and coalesce({{ label_columns }}) is null and not exists (
                select 1 from history_ads
                where history_ads.tag_alias
                    = {{ preflight.normalize_key('coalesce(creatives.ad_id, creatives.ad_name)') }}
            )
        )
),

all_creatives as (
    select
        * exclude (impressions, clicks) replace ('history' as source),
        'ad ' || ad_key as creative_key
    from history_ads
    union all by name
    select
        *,
        'cohort ' || ad_key as creative_key,
        'cohorts' as source,
        if(coalesce({{ label_columns }}) is null, null, 'measured') as label_origin,
        false as is_external
    from {{ ref('preflight', 'int_cohorts') }}
    where not is_in_history
    union all by name
    select
        * replace (
            coalesce(ad_set_id, ad_set_name) as ad_set_id,
            coalesce(campaign_id, campaign_name) as campaign_id,
            -- A row without labels has no label origin, unless the row itself is generated.
            if(
                coalesce({{ label_columns }}) is not null or label_origin = 'generated',
                label_origin,
                null
            ) as label_origin
        ),
        concat_ws(' ', 'row', sheet_id, line) as creative_key,
        if(is_external, concat_ws(' ', file, line), null) as ad_key,
        file as source_file,
        {% for task in cohort_tasks %}
            if({{ task }} is null, null, cohort_size) as {{ task }}_installs,
        {% endfor %}
        if(coalesce({{ label_columns }}) is null, null, date) as last_cohort_date
    from sheet_rows
)

select
    creative_key,
    source_file,
    source,
    label_origin,
    level,
    ad_id,
    ad_name,
    {{ attribute_columns }},
    {{ label_columns }},
    ad_key,
    is_external as is_outside,
    ad_set_id,
    campaign_id,
    date,
    last_cohort_date,
    {% for task in cohort_tasks %}
        {{ task }}_installs,
    {% endfor %}
    impressions,
    clicks
from all_creatives
