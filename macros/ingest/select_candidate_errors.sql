{#- Returns a query of `file` and `message` for each error in `candidates`, a relation with the
    columns of `dim_candidates`. -#}
{% macro select_candidate_errors(candidates) %}
    select
        min(file) as file,
        format(
            'The candidate id "{}" is used more than once, at {}. Make ad_id unique.',
            min(ad_id), string_agg(file || ' line ' || line, ' and ' order by file, line)
        ) as message
    from {{ candidates }}
    where ad_id in (
            select ad_id from {{ candidates }}
            group by ad_id
            having count(*) > 1
        )
    group by ad_id
    union all
    select
        file,
        format(
            'The account of "{}" at line {}{} cannot be told, and there are several. '
            || 'Name each candidate''s account in an account column.',
            arg_min(ad_id, line), min(line),
            coalesce(', and of ' || nullif(count(*) - 1, 0) || ' more candidates,', '')
        ) as message
    from {{ candidates }}
    where is_account_unknown
    group by file
    union all
    select
        file,
        format(
            'Line {} is based on "{}", which is not an ad {}in history/.',
            line, unresolved_based_on, coalesce('of the account "' || account || '" ', '')
        ) as message
    from {{ candidates }}
    where unresolved_based_on is not null
{% endmacro %}
