with

-- Google's ad report often lacks the campaign's id, which its campaign report has.
dimensions as (
    select
        * replace (
            max(exported_campaign_id) over (partition by origin, account, network, campaign_id)
                as exported_campaign_id
        )
    from ({{ preflight.select_dimensions_with_recency() }})
),

ads as (
    select
        ad_key,
        {% for field in [
            'account_id', 'exported_campaign_id', 'exported_ad_set_id', 'exported_ad_id',
        ] %}
            {{ preflight.get_latest_value(field) }} as {{ field }},
        {% endfor %}
        {{ preflight.get_latest_value('format') }} as ad_type
    from dimensions
    where not is_external
    group by ad_key
)

select
    ad_key,
    {{ preflight.parse_platform_id("replace(account_id, '-', '')") }} as account_id,
    {% for field in ['campaign_id', 'ad_set_id', 'ad_id'] %}
        {{ preflight.parse_platform_id('exported_' ~ field) }} as {{ field }},
    {% endfor %}
    ad_type
from ads
