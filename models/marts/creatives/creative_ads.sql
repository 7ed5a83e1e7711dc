{#- Bounds the number of thumbnails that are published. -#}
{% set max_candidates = 5000 %}

select
    ads.ad_id,
    false as is_candidate,
    ads.account,
    ads.creative,
    ads.ad_name,
    ads.platform_ad_id,
    ads.platform,
    coalesce(ads.campaign_name, ads.campaign_id) as campaign,
    coalesce(ads.ad_set_name, ads.ad_set_id) as ad_set,
    ads.headline,
    ads.body,
    ads.file,
    ads.thumbnail
from {{ ref('preflight', 'int_ad_creatives') }} as ads
union all
select
    candidates.ad_id,
    true as is_candidate,
    candidates.account,
    coalesce(candidates.ad_name, candidates.ad_id) as creative,
    candidates.ad_name,
    null as platform_ad_id,
    candidates.platform,
    coalesce(candidates.campaign_name, candidates.campaign_id) as campaign,
    coalesce(candidates.ad_set_name, candidates.ad_set_id) as ad_set,
    candidates.headline,
    candidates.body,
    ad_media.file,
    ad_media.thumbnail
from {{ ref('preflight', 'dim_candidates') }} as candidates
semi join (
    select ad_id from {{ ref('preflight', 'int_candidate_rankings') }}
    order by rank, ad_id
    limit {{ max_candidates }}
) as top_ranked on candidates.ad_id = top_ranked.ad_id
left join
    {{ ref('preflight', 'ml_ad_media') }} as ad_media
    on candidates.ad_id = ad_media.key and ad_media.is_candidate
