{#- Returns a query that compares each pair of `pairs` (`ad_id`, `other_ad_id`) over the days on
    which both spent. `performance` has the columns of `ad_performance`.

    It is a Mantel-Haenszel rate ratio stratified by day, with Pearson's dispersion and a normal
    prior. The published macro `compare_ads` is this query too, so DuckDB 1.x must parse it. -#}
{% macro select_ad_comparisons(pairs, performance) -%}
    {%- set thresholds = preflight.get_thresholds() -%}
    with

    days as (
        select
            pairs.ad_id,
            pairs.other_ad_id,
            one.account,
            one.conversion_event,
            one.currency,
            one.spend,
            other.spend as other_spend,
            coalesce(one.conversions, one.clicks) as results,
            coalesce(other.conversions, other.clicks) as other_results,
            one.end_date - one.date + 1 as day_count,
            one.spend / (one.spend + other.spend) as spend_share
        from {{ pairs }} as pairs
        inner join {{ performance }} as one on pairs.ad_id = one.ad_id
        inner join {{ performance }} as other
            on pairs.other_ad_id = other.ad_id and one.date = other.date and one.end_date = other.end_date
        where one.spend > 0 and other.spend > 0
            and one.conversion_event is not distinct from other.conversion_event
    ),

    residuals as (
        select
            *,
            (results + other_results) * spend_share * (1 - spend_share) as variance,
            ln(
                (sum(results * (1 - spend_share)) over pair + 0.25)
                / (sum(other_results * spend_share) over pair + 0.25)
            ) as log_ratio,
            spend_share / (spend_share + (1 - spend_share) * exp(-log_ratio)) as fitted_share
        from days
        window pair as (partition by ad_id, other_ad_id)
    ),

    totals as (
        select
            ad_id,
            other_ad_id,
            min(account) as account,
            min(conversion_event) as conversion_event,
            min(currency) as currency,
            sum(day_count)::bigint as days,
            {%- for column in ['spend', 'other_spend', 'results', 'other_results'] %}
            {{ preflight.sum_exactly(column) }} as {{ column }},
            {%- endfor %}
            min(log_ratio) as log_ratio,
            sum(variance) / greatest(
                sum((residuals.results - (residuals.results + residuals.other_results) * fitted_share) ** 2)
                / nullif(sum((residuals.results + residuals.other_results) * fitted_share * (1 - fitted_share)), 0)
                * count(*) / greatest(count(*) - 1, 1),
                1
            ) as information
        from residuals
        group by ad_id, other_ad_id
    ),

    posteriors as (
        select
            *,
            information + 1 / {{ thresholds.comparison_prior_sd }} ** 2 as posterior_precision,
            log_ratio * information / posterior_precision as mean,
            {{ preflight.compute_normal_cdf('mean * sqrt(posterior_precision)') }} as chance_better,
            case
                when chance_better >= {{ thresholds.comparison_winner_probability }} then ad_id
                when 1 - chance_better >= {{ thresholds.comparison_winner_probability }} then other_ad_id
            end as winner
        from totals
    )

    select
        account,
        conversion_event,
        ad_id,
        other_ad_id,
        days,
        spend,
        other_spend,
        currency,
        results,
        other_results,
        exp(mean) - 1 as difference,
        exp(mean - 1.28 / sqrt(posterior_precision)) - 1 as difference_low,
        exp(mean + 1.28 / sqrt(posterior_precision)) - 1 as difference_high,
        chance_better,
        winner,
        -- 6.2 is (1.645 + 0.84)^2: the information for 80% power at a one-sided 5% level.
        case when winner is not null then 0 else greatest(
            6.2 / greatest(abs(mean), {{ thresholds.comparison_min_difference }}) ** 2 - information, 0
        ) / nullif(information, 0) * (spend + other_spend) end as spend_to_settle
    from posteriors
{%- endmacro %}
