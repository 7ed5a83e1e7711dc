{% set fields = preflight.get_field_names('identity') + preflight.get_attribute_fields() %}
{% set targeting_fields = ['audience_age', 'audience_gender', 'country', 'placement'] %}

with

dimensions as (
    {{ preflight.select_dimensions_with_recency() }}
),

ads as (
    select
        ad_key,
        min(origin) as origin,
        bool_or(is_external) as is_external,
        min(network) as network,
        min(account) as account,
        min(level) as level,
        min(copy_hash) as copy_hash,
        min(launch_date) as launch_date,
        -- The budget at launch. Later budgets depend on the ad's performance, and would leak it.
        first(daily_budget order by first_day asc nulls last, daily_budget asc)
        filter (where daily_budget is not null) as daily_budget,
        min(label_origin) as label_origin,
        min(source) as source,
        max(click_kind) filter (where includes_clicks) as click_kind,
        {{ preflight.get_latest_value('file') }} as source_file,
        {% for field in fields if field != 'platform' %}
            {% if field in targeting_fields %}
                -- Several values are a delivery breakdown, not a targeting setting.
                {{ preflight.get_unique_value(field) }} as "{{ field }}",
            {% else %}
                {{ preflight.get_latest_value(field) }} as "{{ field }}",
            {% endif %}
        {% endfor %}
        coalesce({{ preflight.get_unique_value('platform') }}, min(network)) as platform
    from dimensions
    group by ad_key
),

-- An ad whose campaign id changed implies that the campaign was renamed, unless some sheet has
-- both ids. The new id then applies to all ads of that campaign.
renamed_campaigns as (
    select
        dimensions.account,
        dimensions.campaign_id as old_id,
        first(ads.campaign_id order by dimensions.recency desc) as new_id,
        first(ads.campaign_name order by dimensions.recency desc) as new_name
    from dimensions
    inner join ads on dimensions.ad_key = ads.ad_key
    where dimensions.campaign_id <> ads.campaign_id
    group by all
    having not bool_or(exists (
            select 1 from dimensions as old_rows
            where old_rows.campaign_id = dimensions.campaign_id and old_rows.sheet_id in (
                    select new_rows.sheet_id from dimensions as new_rows
                    where new_rows.campaign_id = ads.campaign_id
                )
        ))
)

select
    ads.* replace (
        coalesce(renamed.new_id, ads.campaign_id) as campaign_id,
        coalesce(renamed.new_name, ads.campaign_name) as campaign_name
    )
from ads
left join renamed_campaigns as renamed
    on ads.campaign_id = renamed.old_id and ads.account is not distinct from renamed.account
