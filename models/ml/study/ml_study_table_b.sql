{% set row_key = 'md5(source || line)' %}
{% set themes_by_tag = {'offer': ['discount'], 'expert': ['expert', 'educational']} %}

with

-- Attributes are not mapped through the vocabulary, because the paper's code does not unify them.
creatives as (
    select
        creatives.sheet_id,
        creatives.line,
        parse_filename(sheets.file, true) as source,
        sheets.source = 'competitor_tags' as is_tagged,
        concat_ws(' ', sheets.file, coalesce(creatives.ad_id, creatives.line::varchar)) as campaign,
        {% for field in ['platform', 'brand', 'format', 'theme', 'cta', 'audience', 'language'] %}
            lower(creatives.{{ field }}) as {{ field }},
        {% endfor %}
        {% for tag, themes in themes_by_tag.items() %}
            coalesce(
                {% if 'tag_' ~ tag in preflight.get_category_fields() %}
                    try_cast(creatives.tag_{{ tag }} as integer),
                {% endif %}
                (lower(creatives.theme) in {{ themes }})::integer
            ) as {{ tag }},
        {% endfor %}
        creatives.install_quality as reported_install_quality,
        retention.input_value as raw_d1_retention,
        retention.retention as reported_d1_retention
    from {{ ref('preflight', 'stg_creatives') }} as creatives
    inner join {{ ref('preflight', 'base_sheets') }} as sheets
        on creatives.sheet_id = sheets.sheet_id
    left join {{ ref('preflight', 'stg_retention') }} as retention
        on
            creatives.sheet_id = retention.sheet_id
            and creatives.line = retention.line
            and retention.day = 1
    where creatives.is_usable and sheets.source in ('llm_creatives', 'competitor_tags')
),

effects as (
    select
        *,
        case
            when theme = 'expert' then 0.06
            when theme in ('testimonial', 'community', 'educational') then 0.05
            when theme = 'informational' then 0.04
            when theme = 'emotional' then 0.03
            when theme in ('product focus', 'product_demo') then 0.02
            when theme = 'discount' then -0.04
            else 0
        end as theme_effect,
        case
            when format in ('video', 'video_15s', 'video_30s') then 0.03
            when format = 'carousel' then 0.01
            when format = 'image' then -0.01
            else 0
        end as format_effect,
        case
            when theme in ('expert', 'educational') then 0.25
            when theme = 'testimonial' then 0.2
            when theme = 'informational' then 0.15
            when theme = 'product focus' then 0.1
            when theme = 'discount' then -0.1
            when theme = 'community' then -0.15
            else 0
        end as lift_effect
    from creatives
)

-- The paper's synthetic labels: a formula plus normal noise, clipped. Only the study uses them.
select
    * exclude (theme_effect, format_effect, lift_effect),
    least(0.55, greatest(
        0.08,
        0.28 + theme_effect + format_effect + 0.03 * expert - 0.04 * offer
        + {{ preflight.sample_seeded_normal(0.03, row_key, 'd1') }}
    )) as synthetic_d1_retention,
    least(95, greatest(
        15,
        33.75 + 45 * synthetic_d1_retention
        + {{ preflight.sample_seeded_normal(3, row_key, 'quality') }}
    )) as synthetic_install_quality,
    least(0.45, greatest(
        0.02,
        synthetic_d1_retention * (
            0.55 + 0.1 * expert - 0.1 * offer
            + {{ preflight.sample_seeded_normal(0.05, row_key, 'd7') }}
        )
    )) as synthetic_d7_retention,
    least(0.3, greatest(
        0.01,
        synthetic_d7_retention
        * (0.5 + 0.1 * expert + {{ preflight.sample_seeded_normal(0.05, row_key, 'd30') }})
    )) as synthetic_d30_retention,
    least(0.95, greatest(
        0.05, 0.5 + lift_effect + {{ preflight.sample_seeded_normal(0.08, row_key, 'lift') }}
    )) as synthetic_lift
from effects
