{% set min_ad_count = 20 %}
{% set new_tags = preflight.get_loaded_fields('tag_', ['candidates'])
    | reject('in', preflight.get_category_fields()) | list %}

with history_checks as (
    select
        map {
            'images and video': (
                select count(picture) from {{ ref('preflight', 'ml_ad_media') }}
                where not is_candidate
            ) < count(*) / 2,
            'single ads': count_if(level = 'ad') < count(*) / 2,
            'ad copy': count(coalesce(headline, body)) < count(*) / 2,
            'themes and formats': least(count(theme), count(format)) < count(*) / 2,
            'campaigns': count(campaign_id) < count(*) / 2,
            'dates': count(date) < count(*) / 2,
            'spend': count(spend) < count(*) / 2,
            'conversions': count(conversions) < count(*) / 2,
            'enough ads': count(*) < {{ min_ad_count }},
            'new tags': {{ new_tags | length > 0 }},
            'your goal': {{ preflight.get_setting('goal') }}
            not in (select goals.task from {{ ref('preflight', 'int_goals') }} as goals)
        } as is_missing
    from {{ ref('preflight', 'dim_ads') }}
    where not is_external
    having count(*) > 0
)

select
    advice.gap,
    advice.advice,
    advice.kind
from {{ ref('preflight', 'gap_advice') }} as advice
inner join history_checks on history_checks.is_missing[advice.gap]
union all
select distinct
    media_error.error_code || ' media: ' || media_error.file as gap,
    format(
        case media_error.error_code
            when 'missing' then '"{}" is not in media/. Put the file there: links are not followed.'
            when 'ambiguous'
                then '"{}" is named for ads of several accounts. Put it in media/ACCOUNT/.'
            when 'corrupt' then '"{}" cannot be read as a picture or a video. Save it again.'
            else '"{}" is past the limit of 100 MB or 80 megapixels, or 4 GB for a video.'
        end || ' Its ads are forecast without it.',
        media_error.file
    ) as advice,
    'media' as kind
from (select unnest(errors) as media_error from {{ ref('preflight', 'ml_ad_media') }})
union all
select
    'ambiguous tags: ' || file as gap,
    format(
        '{} rows of {}, such as "{}", name ads of several accounts, and are applied to none. '
        || 'Add an account column.',
        count(*), file, min(alias)
    ) as advice,
    'tags' as kind
from {{ ref('preflight', 'int_creative_tags') }}
where is_ambiguous
group by file
