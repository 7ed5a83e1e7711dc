{% set identity_fields = preflight.get_field_names('identity') %}
{% set text_fields = identity_fields + ['account', 'currency'] %}
{% set date_fields = ['period_start', 'period_end'] %}

with

cells as (
    {{ preflight.select_sheet_rows(
        ['plans'], text_fields + date_fields + ['plan', 'budget', 'monthly_budget']
    ) }}
),

-- A plan with one column for each month has them as a JSON object in `monthly_budget`.
month_cells as (
    select
        sheet_id,
        line,
        try_cast(unnest(json_keys(monthly_budget)) as date) as month,
        unnest(monthly_budget ->> '$.*') as cell
    from cells
),

month_amounts as (
    select
        *,
        {{ preflight.parse_number('cell') }} as amount
    from month_cells
    where cell <> ''
),

month_totals as (
    select
        sheet_id,
        line,
        sum(amount) as amount,
        min(trim(cell, '"')) filter (where amount is null or amount < 0 or '%' in cell)
            as invalid_month_cell,
        min(month) filter (where amount > 0) as first_month_start,
        last_day(max(month) filter (where amount > 0)) as last_month_end
    from month_amounts
    group by sheet_id, line
),

parsed as (
    select
        *,
        {{ preflight.parse_cells(['budget', 'total_budget'], date_fields) }},
        concat({{ identity_fields | join(', ') }}) <> '' as has_identity,
        has_identity and row_status = 'usable' as is_line_item,
        coalesce('%' in budget, false) as is_share,
        -- Users name a plan only on its first line, so the name is filled forward.
        last_value(if(row_status = 'usable', nullif(trim(plan), ''), null) ignore nulls)
            over (partition by sheet_id order by line) as plan_name
    from cells
),

-- A percentage is a share of the plan's total row, else the sheet's, else the title's total.
with_amounts as (
    select
        parsed.*,
        month_totals.* exclude (sheet_id, line, amount),
        coalesce(month_totals.amount, parsed.budget_parsed) as input_value,
        (parsed.row_status = 'total' or not parsed.has_identity)
        and not parsed.is_share as may_be_total,
        coalesce(
            max(input_value) filter (where may_be_total) over same_plan,
            max(input_value) filter (where may_be_total and parsed.plan_name is null)
                over same_sheet,
            parsed.total_budget_parsed
        ) as plan_total,
        if(parsed.is_share, input_value * plan_total, input_value) as budget_amount
    from parsed
    left join month_totals
        on parsed.sheet_id = month_totals.sheet_id and parsed.line = month_totals.line
    window
        same_sheet as (partition by parsed.sheet_id),
        same_plan as (partition by parsed.sheet_id, parsed.plan_name)
),

classified as (
    select
        * replace (
            case
                when row_status <> 'usable' then row_status
                when {{ preflight.has_invalid_cell(['budget'], date_fields) }} then 'invalid_value'
                when invalid_month_cell is not null then 'invalid_monthly_budget'
                when input_value is null and monthly_budget is null then 'missing_budget'
                when input_value is null then 'skipped'
                when budget_amount is null then 'missing_total'
                -- Rounded percentages may add up to slightly more than 100%.
                when
                    is_share and has_identity
                    and sum(input_value) filter (where is_share and is_line_item) over same_plan
                    > 1.005
                    then 'shares_exceed_total'
                when has_identity then 'usable'
                -- A plan without line items funds its account, or every ad.
                when not bool_or(has_identity) over same_sheet then 'usable'
                when
                    plan_name is not null and not bool_or(has_identity) over same_plan
                    and budget_amount
                    <> sum(budget_amount) filter (where is_line_item) over same_sheet
                    then 'usable'
                when
                    budget_amount in (
                        sum(budget_amount) filter (where is_line_item) over same_plan,
                        sum(budget_amount) filter (where is_line_item) over same_sheet
                    )
                    or bool_or(is_share) over same_plan
                    then 'total'
                else 'missing_identity'
            end as row_status
        )
    from with_amounts
    window
        same_sheet as (partition by sheet_id),
        same_plan as (partition by sheet_id, plan_name)
)

select
    sheet_id,
    line,
    plan_name as plan,
    {{ preflight.clean_text_columns(text_fields) }},
    budget_amount as budget,
    coalesce(period_start_parsed, first_month_start) as start_date,
    coalesce(period_end_parsed, last_month_end) as end_date,
    row_status,
    case row_status
        when 'invalid_value' then {{ preflight.format_invalid_cell(['budget'], date_fields) }}
        when 'invalid_monthly_budget'
            then format('budget "{}" is not an amount', left(invalid_month_cell, 40))
        when 'missing_budget' then 'has no budget'
        when 'missing_total'
            then format('budget "{}" is a share, and no total is stated. ', classified.budget)
                || 'Write amounts, or add a row named Total with the whole amount'
        when 'shares_exceed_total'
            then format('budget "{}" is a share, ', classified.budget)
                || 'and the shares of its plan add up to more than 100%'
        when 'missing_identity' then 'names no ad, ad set or campaign'
        else error_message
    end as error_message,
    row_status = 'usable' as is_usable
from classified
