with

ads as (
    select
        ads.*,
        coalesce(examples.creative, ads.ad_id) as creative_key,
        examples.name_words,
        examples.look_brightness,
        examples.look_shape,
        examples.look_length,
        families.family as picture_family,
        ad_media.file,
        ad_media.thumbnail
    from {{ ref('preflight', 'dim_ads') }} as ads
    inner join {{ ref('preflight', 'ml_training_examples') }} as examples
        on ads.ad_key = examples.ad_key
    left join {{ ref('preflight', 'ml_ad_media') }} as ad_media
        on ads.ad_key = ad_media.key and not ad_media.is_candidate
    left join {{ ref('preflight', 'int_picture_families') }} as families
        on examples.picture = families.picture and ads.account is not distinct from families.account
    where not ads.is_external
),

-- A creative takes the name of its highest-spend ad. Duplicate names are numbered by spend.
creative_names as (
    select
        account,
        creative_key,
        first(
            coalesce(nullif({{ preflight.strip_ad_name('ads') }}, ''), headline, ad_id)
            order by spend desc, impressions desc, ad_id asc
        ) as base_name,
        row_number() over (
            partition by account, base_name order by sum(spend) desc, creative_key asc
        ) as duplicate_number
    from ads
    group by account, creative_key
)

select
    ads.*,
    creative_names.base_name || if(
        creative_names.duplicate_number > 1, ' (' || creative_names.duplicate_number || ')', ''
    ) as creative
from ads
inner join creative_names
    on ads.account is not distinct from creative_names.account
        and ads.creative_key = creative_names.creative_key
