-- The test on ingest_files runs first, so a refused file is reported without secondary errors.
-- depends_on: {{ ref('preflight', 'ingest_files') }}

with

sheets as (
    select * from {{ ref('preflight', 'base_sheets') }}
),

candidates as (
    select * from {{ ref('preflight', 'dim_candidates') }}
),

plan_lines as (
    select * from {{ ref('preflight', 'int_plan_lines') }}
),

-- Users write these files by hand, so an invalid row fails the build and is not skipped.
invalid_user_rows as (
    select
        file,
        'Line ' || line || ': ' || reason || '.' as message
    from {{ ref('preflight', 'ingest_rejects') }}
    where file in (
            select sheets.file
            from sheets
            where sheets.input_type in ('candidates', 'plans', 'settings', 'calendar')
        )
),

invalid_candidates as (
    {{ preflight.select_candidate_errors('candidates') }}
),

conflicting_exports as (
    select
        export_name as file,
        format(
            if(
                kind = 'unordered',
                'It and {} give different results for the same ads and days, and nothing says '
                || 'which is later. Remove one, or put the day of each download in its name, '
                || 'as in 2026-01-31. If they are different accounts, add an account column.',
                'It and {} give very different results for ads of the same names on the same days. '
                || 'If they are different accounts, add an account column. Otherwise remove one.'
            ),
            other_export_name
        ) as message
    from {{ ref('preflight', 'int_export_conflicts') }}
),

ambiguous_accounts as (
    select
        file,
        format(
            'Line {} gives money to "{}", which is in several accounts: {}. Add an account column.',
            line, budget_entity, string_agg(distinct account, ', ' order by account)
        ) as message
    from plan_lines
    where line_account_count > 1 and budget_entity_type <> 'account'
    group by file, line, budget_entity
),

unresolved_plan_lines as (
    select
        file,
        format(
            'Line {} gives money to the {} "{}", which {}.',
            line, replace(budget_entity_type, '_', ' '), budget_entity,
            coalesce(
                'is the name of several. Use its id, such as '
                || array_to_string(min(ad_id, 3), ' or '),
                'is in neither candidates/ nor history/'
            )
        ) as message
    from plan_lines
    where ad_id is null or (budget_entity_type = 'ad' and line_ad_count > 1)
    group by file, line, budget_entity_type, budget_entity
),

unknown_accounts as (
    {% for model_name in ['stg_calendar', 'stg_sales'] %}
        select
            sheets.file,
            format(
                'Line {} names the account "{}", which is not in history/.',
                min(input_rows.line), input_rows.account
            ) as message
        from {{ ref('preflight', model_name) }} as input_rows
        inner join sheets on input_rows.sheet_id = sheets.sheet_id
        where input_rows.account is not null and not exists (
                select 1 from {{ ref('preflight', 'dim_ads') }} as ads
                where {{ preflight.is_same_account('ads.account', 'input_rows.account') }}
            )
        group by sheets.file, input_rows.account
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

unknown_target_scopes as (
    select
        'settings.csv' as file,
        format(
            '{} is a target for "{}", which is no campaign, account or conversion event.',
            setting, regexp_replace(setting, '^floor_..._', '')
        ) as message
    from {{ ref('preflight', 'stg_settings') }}
    where regexp_matches(setting, '^floor_(cpa|cpc|roi)_') and not exists (
            select 1
            from (
                {% for relation in [ref('preflight', 'dim_ads'), 'candidates'] %}
                    select distinct
                        campaign_id,
                        campaign_name,
                        account,
                        conversion_event
                    from {{ relation }}
                    {{ 'union' if not loop.last }}
                {% endfor %}
            ) as scopes
            -- The scope follows a 10-character prefix such as `floor_cpa_`.
            where setting[11:] in ({{ preflight.get_target_scopes('scopes') | join(', ') }})
        )
),

contradictory_tags as (
    select
        file,
        format('The ad "{}" has two rows with different tags. Keep one.', alias) as message
    from {{ ref('preflight', 'int_creative_tags') }}
    where is_contradictory and not is_ambiguous
),

unconverted_currencies as (
    select
        file,
        resolved_currency as currency
    from {{ ref('preflight', 'int_ad_dimensions') }}
    where not is_external and rate is null and spend > 0
    union
    select
        file,
        currency
    from plan_lines
    where budget is null
    union
    select
        file,
        currency
    from {{ ref('preflight', 'int_candidate_accounts') }}
    where lacks_exchange_rate
    union
    select
        'settings.csv' as file,
        currencies.currency
    from {{ ref('preflight', 'stg_settings') }} as settings
    inner join {{ ref('preflight', 'int_exchange_rates') }} as currencies
        on settings.currency = currencies.currency_label and currencies.is_directory_scope
    where currencies.user_input_rate is null
),

missing_exchange_rates as (
    select
        file,
        coalesce(
            format(
                'Its money is in {0}, and results are reported in {1}. '
                || 'In settings.csv, set rate_{0} to the number of {1} that one {0} buys.',
                currency,
                {{ preflight.get_reporting_currency() }}
            ),
            'It names no currency, or only a symbol that several share, '
            || 'and the other files of its account do not settle which. '
            || 'Add a currency column, or set default_currency in settings.csv.'
        ) as message
    from unconverted_currencies
),

missing_click_labels as (
    select
        file,
        'No file in click_logs/ has a click column to learn from.' as message
    from sheets
    where
        shape = 'click_log' and status = 'read'
        and not exists (
            select 1 from sheets
            where 'click' in fields
        )
),

-- Ad history is optional only without candidates, for a labelled click log or the study.
missing_training_data as (
    select
        'history/' as file,
        'There is nothing to learn from. '
        || 'Add a report of past ads with their spend and results.'
            as message
    where
        not exists (
            select 1 from {{ ref('preflight', 'dim_ads') }}
            where not is_external
                and has_delivered
                and coalesce(clicks, spend, engagements) is not null
        )
        and (
            exists (select 1 from candidates)
            or not (
                {{ var('study', false) }}
                or exists (
                    select 1 from sheets
                    where shape = 'click_log' and 'click' in fields
                )
            )
        )
)

{% for rule in [
    'invalid_user_rows',
    'invalid_candidates',
    'conflicting_exports',
    'ambiguous_accounts',
    'unresolved_plan_lines',
    'unknown_accounts',
    'unknown_target_scopes',
    'contradictory_tags',
    'missing_exchange_rates',
    'missing_click_labels',
    'missing_training_data',
] %}
    select
        file,
        message
    from {{ rule }}
    {{ 'union' if not loop.last }}
{% endfor %}
