{% set attribute_columns = '"' ~ preflight.get_attribute_fields() | join('", "') ~ '"' %}

with

examples as (
    select
        ad_key,
        is_outside,
        origin,
        level,
        account,
        ad_id,
        ad_name,
        ad_set_id,
        ad_set_name,
        campaign_id,
        campaign_name,
        daily_budget,
        date,
        first_date,
        {{ attribute_columns }}
    from {{ ref('preflight', 'table_a') }}
    where has_delivered
    union all by name
    -- First-party cohorts that match no ad in history
    select
        ad_key,
        is_outside,
        level,
        ad_id,
        ad_set_id,
        campaign_id,
        date,
        {{ attribute_columns }}
    from {{ ref('preflight', 'table_b') }}
    where source = 'cohorts' and not is_outside
    union all by name
    -- External creatives that have a label
    select
        ad_key,
        is_outside,
        source_file as origin,
        level,
        ad_id,
        date,
        {{ attribute_columns }}
    from {{ ref('preflight', 'table_b') }}
    where is_outside
        and coalesce(clicks, d1_retention, d7_retention, d30_retention, install_quality) is not null
),

feature_inputs as (
    select
        examples.*,
        ad_media.picture,
        ad_media.picture_id,
        ad_media.aspect,
        ad_media.seconds,
        ad_media.brightness,
        ad_media.contrast,
        -- Only candidates have these inputs.
        null as based_on,
        null as assumed_impressions,
        null as budget
    from examples
    left join {{ ref('preflight', 'ml_ad_media') }} as ad_media
        on examples.ad_key = ad_media.key and not ad_media.is_candidate
)

select
    ad_key,
    ad_id,
    is_outside,
    origin,
    level,
    {{ preflight.to_day_number('first_date') }} as first_day,
    case
        when brightness < 0.35 then 'dark'
        when brightness < 0.65 then 'medium'
        when brightness >= 0.65 then 'bright'
    end as look_brightness,
    case
        when contrast < 0.17 then 'low'
        when contrast < 0.27 then 'medium'
        when contrast >= 0.27 then 'high'
    end as look_contrast,
    case
        when aspect < 0.7 then 'tall'
        when aspect < 0.9 then 'portrait'
        when aspect < 1.15 then 'square'
        when aspect >= 1.15 then 'wide'
    end as look_shape,
    case
        when seconds <= 15 then 'up to 15 s'
        when seconds <= 35 then '15 to 35 s'
        when seconds > 35 then 'over 35 s'
    end as look_length,
    -- Training sorts by this hash. It omits ids and file names, so they cannot change the order.
    hash(struct_update(
        features, campaign_id := null, ad_set_key := null, account_campaign := null,
        account_ad_set := null, picture := null
    )) as content_hash,
    unnest(features)  -- noqa: AL03
from ({{ preflight.add_features('feature_inputs') }})
