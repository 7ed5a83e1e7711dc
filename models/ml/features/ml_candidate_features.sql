{{ config(materialized='view') }}

select
    ads.ad_id,
    ads.ad_name,
    ads.account,
    ads.campaign_id,
    ads.campaign_name,
    ads.ad_set_id,
    ads.features.ad_set_key,
    ads.network,
    {{ preflight.get_audience_type('ads') }} as audience_type,
    ads.features
from ({{ preflight.select_candidate_features(ref('preflight', 'dim_candidates')) }}) as ads
