with

creatives as (
    select
        *,
        max(date) over (partition by sheet_id) as sheet_last_date
    from {{ ref('preflight', 'int_creatives') }}
),

latest_cohorts as (
    select
        *,
        {% for level in ['ad', 'ad_set', 'campaign'] %}
            {{ preflight.normalize_key('coalesce(' ~ level ~ '_id, ' ~ level ~ '_name)') }}
                as {{ level }}_alias,
        {% endfor %}
        -- Identifies the ad, ad set or campaign that the row measures.
        to_json(
            if(ad_id is null, [campaign_alias, ad_set_alias, ad_alias], [ad_alias])
            || if(account is null, [], [{{ preflight.normalize_key('account') }}])
        ) as entity_key
    from creatives
    where not is_external
        and coalesce(d1_retention, d7_retention, d30_retention, install_quality) is not null
    -- If several exports contain a cohort, the latest has observed it for the most days.
    qualify rank() over (
            partition by entity_key, date
            order by sheet_last_date desc nulls last, parse_filename(file, true) desc, sheet_id desc
        ) = 1
),

entity_aliases as (
    select distinct
        entity_key,
        account,
        level,
        ad_set_alias,
        campaign_alias,
        unnest(case level
            when 'ad' then [ad_alias, {{ preflight.normalize_key('ad_name') }}]
            when 'ad_set' then [ad_set_alias]
            else [campaign_alias, {{ preflight.normalize_key('campaign_name') }}]
        end) as alias
    from latest_cohorts
),

-- `ad_key` is NULL if an entity matches several ads.
history_matches as (
    select
        entities.entity_key,
        {{ preflight.get_unique_value('ads.ad_key') }} as ad_key
    from entity_aliases as entities
    inner join {{ ref('preflight', 'int_ad_aliases') }} as aliases
        on entities.level = aliases.kind and entities.alias = aliases.alias
    inner join {{ ref('preflight', 'dim_ads') }} as ads
        on aliases.ad_key = ads.ad_key and entities.level = ads.level
    where
        {{ preflight.is_same_account('entities.account', 'ads.account') }}
        {% for level in ['ad_set', 'campaign'] %}
            and (entities.{{ level }}_alias in (
                {{ preflight.normalize_key('ads.' ~ level ~ '_id') }},
                {{ preflight.normalize_key('ads.' ~ level ~ '_name') }}
            )) is not false
        {% endfor %}
    group by entities.entity_key
),

cohorts as (
    select
        latest_cohorts.* replace (
            -- The default score is the mean of day 1 and day 7 retention, as a percentage.
            coalesce(
                latest_cohorts.install_quality,
                50 * (latest_cohorts.d1_retention + latest_cohorts.d7_retention)
            ) as install_quality
        ),
        coalesce(history_matches.ad_key, md5(latest_cohorts.entity_key)) as ad_key,
        history_matches.ad_key is not null as is_in_history
    from latest_cohorts
    left join history_matches on latest_cohorts.entity_key = history_matches.entity_key
)

select
    ad_key,
    is_in_history,
    min(file) as source_file,
    min(level) as level,
    min(coalesce(ad_id, ad_name, ad_set_id, ad_set_name, campaign_id, campaign_name)) as ad_id,
    min(ad_name) as ad_name,
    min(coalesce(ad_set_id, ad_set_name)) as ad_set_id,
    min(coalesce(campaign_id, campaign_name)) as campaign_id,
    min(date) as date,
    max(date) as last_cohort_date,
    {% for field in preflight.get_attribute_fields() %}
        {{ preflight.get_unique_value('"' ~ field ~ '"') }} as "{{ field }}",
    {% endfor %}
    {% for task in preflight.get_cohort_task_horizons() %}
        sum(cohort_size) filter (where cohorts.{{ task }} is not null) as {{ task }}_installs,
        {{ preflight.sum_exactly('cohort_size * cohorts.' ~ task) }}
        / nullif({{ task }}_installs, 0) as {{ task }},
    {% endfor %}
    sum(installs) as installs
from cohorts
group by ad_key, is_in_history
