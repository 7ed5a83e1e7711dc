{#- The `candidates` selector reuses history's models, which the last whole build must have
    published from the files that are there now. -#}
{% set changed_history %}
    select
        'The data directory' as file,
        'More than candidates/ and plans/ has changed since the last published build. '
        || 'Run dbt build without --selector.' as message
    where {{ invocation_args_dict.selector == 'candidates' }} and (
        select list(distinct fingerprint order by fingerprint)
        from {{ ref('preflight', 'base_sheets') }}
        where input_type not in ('candidates', 'plans')
    ) is distinct from (
        select list(fingerprint order by fingerprint)
        from {{ ref('preflight', 'stg_history_files') }}
        where is_published
    )
{% endset %}

{{ preflight.raise_on_errors(changed_history) }}
