{{ config(materialized='view') }}

select
    source_file,
    account,
    ad_id,
    ad_name,
    ad_set_id,
    ad_set_name,
    campaign_id,
    campaign_name,
    level,
    source,
    label_origin,
    is_external as is_outside,
    date,
    last_day as last_date,
    {% for field in preflight.get_attribute_fields() %}
        "{{ field }}",
    {% endfor %}
    daily_budget,
    {{ preflight.select_published_metrics('ads') }}
    click_kind,
    {{ preflight.get_reporting_currency() }} as currency,
    ads.clicks / nullif(ads.impressions, 0) as ctr,
    ad_key,
    has_delivered,
    first_day as first_date,
    origin
from {{ ref('preflight', 'dim_ads') }} as ads
