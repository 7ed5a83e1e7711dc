{#- A query for the rows of the first paper's source 1 (Facebook ad campaigns), as text, with its
    misaligned rows repaired. -#}
{% macro select_realigned_rows() %}
    {%- set fields_in_file_order = [
        'campaign_id', 'ad_set_id', 'audience_age', 'audience_gender', 'tag_interest',
        'tag_second_interest', 'tag_third_interest', 'impressions', 'clicks', 'spend',
        'conversions', 'approved_conversions',
    ] %}
    {%- set fields = fields_in_file_order + ['ad_id', 'period_start', 'period_end'] %}
    {#- A misaligned row lacks its first two cells, so `campaign_id` holds an age range. #}
    {%- set shift = 2 %}
    select
        * replace (
            {%- for field in fields_in_file_order %}
            if(
                cells.campaign_id like '__-__',
                {{ "''" if loop.index0 < shift else 'cells.' ~ fields_in_file_order[loop.index0 - shift] }},
                cells.{{ field }}
            ) as {{ field }}{{ ',' if not loop.last }}
            {%- endfor %}
        ),
        'facebook' as platform
    from ({{ preflight.select_sheet_rows(['shifted_results'], fields) }}) as cells
{% endmacro %}

{#- A query for event logs aggregated by ad and day, as text, with each ad's attributes.
    `rows_read` is the number of events. -#}
{% macro select_daily_event_counts() %}
    {%- set attributes = preflight.get_attribute_fields() + ['ad_name', 'ad_set_id', 'campaign_id'] %}
    select
        daily_counts.*,
        ad_attributes.* exclude (ad_id) replace ('purchase' as conversion_event),
        true as blank_is_zero
    from (
        select
            sheet_id,
            ad_id,
            row_status,
            error_message,
            date,
            min(line) as line,
            count(*) as rows_read,
            count_if(lower(event_type) in ('impression', 'view'))::varchar as impressions,
            count_if(lower(event_type) = 'click')::varchar as clicks,
            count_if(lower(event_type) in ('purchase', 'conversion'))::varchar as conversions,
            count_if(lower(event_type) in ('like', 'share', 'comment'))::varchar as engagements
        from ({{ preflight.select_sheet_rows(['events'], ['ad_id', 'date', 'event_type']) }})
        group by all
    ) as daily_counts
    left join (
        select
            {%- for field in attributes %}
            {{ preflight.get_unique_value('"' ~ field ~ '"') }} as "{{ field }}",
            {%- endfor %}
            ad_id
        from ({{ preflight.select_sheet_rows(['ad_details'], ['ad_id'] + attributes) }})
        group by ad_id
    ) as ad_attributes on daily_counts.ad_id = ad_attributes.ad_id
{% endmacro %}
