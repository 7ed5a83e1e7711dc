{{ config(materialized='view') }}

with usable_impressions as (
    select * from {{ ref('preflight', 'stg_impressions') }}
    where is_usable
)

select
    sheet_id,
    line,
    id,
    click,
    seen_at,
    features
from ({{ preflight.add_click_features('usable_impressions') }})
