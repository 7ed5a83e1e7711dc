with reported_ads as (
    {{ preflight.select_reported_ads() }}
)

select * from ({{ preflight.select_creative_tags('reported_ads') }})
