with reported_ads as (
    {{ preflight.select_reported_ads() }}
)

select * from ({{ preflight.select_ad_aliases('reported_ads') }})
