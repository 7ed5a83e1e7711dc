{#- Returns `retargeting`, `brand_search` or `prospecting` for the alias `ads`, from the words of the
    `vocabulary` seed in its names. On a social network, "brand" means awareness and not search. -#}
{% macro get_audience_type(ads) -%}
    {%- set social_networks = ['meta', 'tiktok', 'pinterest', 'snapchat', 'linkedin', 'reddit', 'twitter'] -%}
    {%- set campaign = 'coalesce(' ~ ads ~ '.campaign_name, ' ~ ads ~ '.campaign_id)' -%}
    {%- set names -%}
        concat_ws(' ', {{ campaign }}, coalesce({{ ads }}.ad_set_name, {{ ads }}.ad_set_id), {{ ads }}.audience)
    {%- endset -%}
    case
        when {{ preflight.contains_keyword(names, 'retargeting') }} then 'retargeting'
        when {{ preflight.contains_keyword(campaign, 'brand_search') }}
            and not {{ preflight.contains_keyword(campaign, 'not_brand_search') }}
            and ({{ ads }}.network not in {{ social_networks }}) is not false
            then 'brand_search'
        else 'prospecting'
    end
{%- endmacro %}

{#- Returns a condition: whether `text` has, as a whole word, a `vocabulary` word of `field`. -#}
{% macro contains_keyword(text, field) -%}
    {%- set keywords = preflight.read_seed('vocabulary') | selectattr('field', 'eq', field) | map(attribute='word') -%}
    regexp_matches(lower({{ text }}), '(^|\PL)({{ keywords | join('|') or field }})($|\PL)')
{%- endmacro %}
