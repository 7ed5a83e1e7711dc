with

tagged_candidates as (
    {{ preflight.join_creative_tags(ref('preflight', 'int_candidate_accounts')) }}
),

candidates as (
    {{ preflight.normalize_labels('tagged_candidates', ref('preflight', 'stg_candidates')) }}
),

-- Every account that a candidate can resolve to
candidate_accounts as (
    select account from {{ ref('preflight', 'dim_ads') }}
    union
    select account from {{ ref('preflight', 'stg_candidates') }}
    union
    select null as account
),

-- The campaign, ad set or ad that each id or name refers to within each candidate account
alias_lookup as (
    select
        candidate_accounts.account,
        aliases.kind,
        aliases.alias,
        {{ preflight.get_unique_value('ads.campaign_id') }} as campaign_id,
        {{ preflight.get_unique_value('ads.ad_set_id') }} as ad_set_id,
        {{ preflight.get_unique_value('ads.campaign_name') }} as campaign_name,
        {{ preflight.get_unique_value('ads.ad_set_name') }} as ad_set_name,
        -- A name that several ads share refers to the ad with the most impressions.
        arg_max(ads.ad_key, (ads.impressions, ads.ad_key)) as ad_key
    from {{ ref('preflight', 'int_ad_aliases') }} as aliases
    inner join {{ ref('preflight', 'dim_ads') }} as ads on aliases.ad_key = ads.ad_key
    inner join candidate_accounts
        on {{ preflight.is_same_account('candidate_accounts.account', 'ads.account') }}
    group by all
),

-- Meta's interface shows the objective "Sales", and its exports contain "OUTCOME_SALES".
objectives as (
    select
        regexp_replace(objective, '^outcome.', '') as display_name,
        arg_min(objective, length(objective)) as objective
    from {{ ref('preflight', 'dim_ads') }}
    where not is_external
    group by display_name
)

select
    candidates.* exclude (tag_alias, tag_file, currency, lacks_exchange_rate) replace (
        {% for field in preflight.get_attribute_fields() if field != 'objective' %}
            coalesce(candidates."{{ field }}", parent_ads."{{ field }}") as "{{ field }}",
        {% endfor %}
        coalesce(objectives.objective, candidates.objective, parent_ads.objective) as objective,
        coalesce(ad_sets.ad_set_id, candidates.ad_set_id, candidates.ad_set_name) as ad_set_id,
        coalesce(
            campaigns.campaign_id,
            candidates.campaign_id,
            candidates.campaign_name,
            ad_sets.campaign_id
        ) as campaign_id,
        -- Names are filled in too, because a plan line can refer to either the id or the name.
        coalesce(candidates.ad_set_name, ad_sets.ad_set_name) as ad_set_name,
        coalesce(
            candidates.campaign_name,
            campaigns.campaign_name,
            if(candidates.campaign_id is null, ad_sets.campaign_name, null)
        ) as campaign_name,
        parent_ads.ad_id as based_on
    ),
    if(parent_ads.ad_id is null, candidates.based_on, null) as unresolved_based_on
from candidates
left join objectives on candidates.objective = objectives.display_name
{% for table_alias, kind, reference in [
    ('ad_sets', 'ad_set', 'coalesce(candidates.ad_set_id, candidates.ad_set_name)'),
    ('campaigns', 'campaign', 'coalesce(candidates.campaign_id, candidates.campaign_name)'),
    ('parent_aliases', 'ad', 'candidates.based_on'),
] %}
    left join alias_lookup as {{ table_alias }}
        on {{ preflight.normalize_key(reference) }} = {{ table_alias }}.alias
            and {{ table_alias }}.kind = '{{ kind }}'
            and candidates.account is not distinct from {{ table_alias }}.account
{% endfor %}
left join {{ ref('preflight', 'dim_ads') }} as parent_ads
    on parent_aliases.ad_key = parent_ads.ad_key
