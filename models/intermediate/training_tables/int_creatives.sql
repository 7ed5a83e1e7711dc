with

retention as (
    select
        sheet_id,
        line,
        {% for day in [1, 7, 30] %}
            max(retention) filter (where day = {{ day }}) as d{{ day }}_retention,
        {% endfor %}
        bool_or(is_rejected) as is_rejected
    from {{ ref('preflight', 'stg_retention') }}
    group by sheet_id, line
),

usable_creatives as (
    select
        creatives.* exclude (retained, is_usable) replace (
            coalesce(lower(creatives.label_origin), sheets.label_origin) as label_origin
        ),
        retention.* exclude (sheet_id, line, is_rejected),
        sheets.file,
        sheets.source,
        sheets.source not in ('tags', 'cohorts')
        or sheets.is_outside
        or coalesce(lower(creatives.label_origin), '') = 'generated' as is_external,
        case
            when coalesce(creatives.ad_id, creatives.ad_name) is not null then 'ad'
            when coalesce(creatives.ad_set_id, creatives.ad_set_name) is not null then 'ad_set'
            when coalesce(creatives.campaign_id, creatives.campaign_name) is not null
                then 'campaign'
            else 'ad'
        end as level,
        -- The weight of a retention rate. A row without installs counts as a cohort of 100.
        coalesce(creatives.installs, 100) as cohort_size
    from {{ ref('preflight', 'stg_creatives') }} as creatives
    inner join {{ ref('preflight', 'base_sheets') }} as sheets
        on creatives.sheet_id = sheets.sheet_id
    left join retention
        on creatives.sheet_id = retention.sheet_id and creatives.line = retention.line
    where creatives.is_usable and retention.is_rejected is not true
)

select * from ({{ preflight.normalize_labels('usable_creatives') }})
