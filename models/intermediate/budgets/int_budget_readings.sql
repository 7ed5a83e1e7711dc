with

-- In Meta's campaign report, the column "Ad set budget" holds the campaign's budget.
cells as (
    select
        account,
        network,
        campaign_id,
        ad_set_id,
        sheet_id,
        last_day,
        recency,
        rate as exchange_rate,
        resolved_currency as currency,
        coalesce(shared_budget_name <> '0', false) as is_shared,
        try_cast(left(last_edit, 10) as date) as edited_on,
        coalesce(campaign_budget, if(level = 'campaign', ad_set_budget, null)) as campaign_cell,
        coalesce(campaign_budget_type, if(level = 'campaign', ad_set_budget_type, null))
            as campaign_type,
        if(level = 'campaign', null, ad_set_budget) as ad_set_cell,
        ad_set_budget_type as ad_set_type
    from ({{ preflight.select_dimensions_with_recency() }})
    where not is_external and coalesce(campaign_cell, ad_set_cell, shared_budget_name) is not null
),

parsed as (
    select
        *,
        nullif(({{ preflight.parse_number('campaign_cell') }})::double, 0) as campaign_amount,
        nullif(({{ preflight.parse_number('ad_set_cell') }})::double, 0) as ad_set_amount,
        -- The level that does not hold the budget has a phrase such as "Using ad set budget".
        case
            when campaign_amount > 0 then 'campaign'
            when ad_set_amount > 0 then 'ad_set'
            when regexp_matches(campaign_cell, '(?i)ad ?set|ad ?group|conjunto') then 'ad_set'
            else 'campaign'
        end as level,
        if(level = 'campaign', campaign_type, ad_set_type) as type_cell
    from cells
),

readings as (
    select
        account,
        network,
        campaign_id,
        if(level = 'ad_set', ad_set_id, null) as ad_set_id,
        level,
        sheet_id,
        if(level = 'campaign', campaign_amount, ad_set_amount) as amount,
        min(type_cell) as type_cell,
        bool_or(is_shared) as is_shared,
        min(currency) as currency,
        min(exchange_rate) as exchange_rate,
        max(edited_on) as edited_on,
        max(last_day) as last_row_day,
        max(recency) as recency
    from parsed
    group by all
),

keyed as (
    select
        *,
        {{ preflight.build_budget_key('readings', 'level') }} as budget_key,
        recency = max(recency) over (partition by budget_key, sheet_id) as is_latest_in_sheet
    from readings
)

select
    readings.* exclude (type_cell, last_row_day, recency, is_latest_in_sheet),
    list_intersect(
        [{{ preflight.map_vocabulary('budget_type', 'readings.type_cell') }}], ['daily', 'lifetime']
    )[1] as budget_type,
    -- An export repeats the amount at download time on every row. Only a table that has several
    -- amounts for one budget dates each by its rows.
    if(readings.is_latest_in_sheet, exports.last_day, readings.last_row_day) as observed_on,
    dense_rank() over (
        order by
            observed_on asc nulls first, exports.exported_at asc nulls first, exports.name_rank asc
    ) as reading_order
from keyed as readings
inner join {{ ref('preflight', 'int_exports') }} as exports on readings.sheet_id = exports.sheet_id
