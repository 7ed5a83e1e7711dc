select
    coalesce(impressions.id, impressions.line::varchar) as id,
    preflight_score_clicks(served.model_version, impressions.features) as prediction,
    sheets.file,
    impressions.line,
    served.model_version
from {{ ref('preflight', 'ml_click_features') }} as impressions
inner join {{ ref('preflight', 'base_sheets') }} as sheets
    on impressions.sheet_id = sheets.sheet_id
cross join {{ ref('preflight', 'ml_served_versions') }} as served
where impressions.click is null and served.kind = 'clicks'
