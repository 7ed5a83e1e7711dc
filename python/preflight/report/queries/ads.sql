-- One row per first-party ad and candidate, with everything that its dialog shows.
with

-- The last eight weeks as one flat list of triples: age in days, spend, and conversions or clicks.
-- A weekly total is spread evenly over its days, and a partial day is left out.
daily_metrics as (
    select
        ad_id,
        flatten(list(
            [age_days, round(spend, if(spend < 10, 2, 0)), round(results, 1)] order by age_days desc
        )) as daily_metrics
    from (
        select
            ad_id,
            end_date - date + 1 as day_count,
            last_date - end_date + unnest(range(day_count)) as age_days,
            spend / day_count as spend,
            coalesce(conversions, clicks) / day_count as results
        from ad_performance
        cross join (select last_date from account)
        where end_date - date < 7 and end_date between last_date - 55 and last_complete_day
    )
    group by ad_id
),

-- To limit the page's size, thumbnails are embedded for candidates and the highest spend only.
embedded_files as (
    select file
    from creative_ads
    left join table_a using (ad_id)
    where thumbnail is not null
    group by file
    order by bool_or(is_candidate) desc, sum(spend) desc, file
    limit 500
),

past_ad_details as (
    select
        ads.ad_id,
        coalesce(running_ads.verdict, 'ended') as verdict,
        running_ads.verdict_reason,
        ads.conversion_event,
        ads.spend,
        ads.conversions,
        ads.clicks / nullif(ads.impressions, 0) as ctr,
        running_ads.goal,
        running_ads.goal_estimate as estimate,
        running_ads.goal_low as estimate_low,
        running_ads.goal_high as estimate_high,
        running_ads.daily_spend,
        running_ads.fatigue,
        running_ads.frequency,
        [
            running_ads.next_week_low, running_ads.next_week_conversions, running_ads.next_week_high
        ] as next_week_forecast,
        daily_metrics.daily_metrics,
        false as is_candidate
    from table_a as ads
    left join running_ads on ads.ad_id = running_ads.ad_id
    left join daily_metrics on ads.ad_id = daily_metrics.ad_id
    where not ads.is_outside
),

-- `creative_ads` has only the best-ranked candidates.
listed_candidates as (
    select *
    from creative_scorecard
    semi join creative_ads as ads on creative_scorecard.ad_id = ads.ad_id and ads.is_candidate
),

candidate_details as (
    select
        ad_id,
        verdict,
        verdict_reason,
        goal,
        conversion_event,
        floor as benchmark,
        no_suggestion_reason,
        ctr,
        if(goal = 'cpa', expected_cpa, goal_prediction) as estimate,
        goal_low as estimate_low,
        goal_high as estimate_high,
        unfamiliar,
        (
            select list(reason order by abs(ln(1 + effect)) desc, factor)[:5]
            from prediction_reasons
            where prediction_reasons.ad_id = listed_candidates.ad_id
                and prediction_reasons.task = listed_candidates.goal
                and abs(effect) >= 0.01
        ) as reasons,
        (
            select list(past_ad_id order by similarity desc, past_ad_id)
            from similar_ads
            where similar_ads.ad_id = listed_candidates.ad_id
        ) as similar_ad_ids,
        (
            select list(suggestion order by abs(change) desc, suggested_value)[:2]
            from what_ifs
            where what_ifs.ad_id = listed_candidates.ad_id
        ) as suggestions,
        row_number() over (order by rank, test_order nulls last, ad_id) as rank,
        true as is_candidate
    from listed_candidates
),

details as (
    select * from past_ad_details
    union all by name
    select * from candidate_details
)

select
    ads.* exclude (ad_name, file, thumbnail),
    coalesce(ads.ad_name, if(is_candidate, null, ads.headline), ads.ad_id) as name,
    case
        when ads.file in (select file from embedded_files)
            then 'data:image/webp;base64,' || base64(ads.thumbnail)
    end as thumbnail_url,
    details.* exclude (ad_id, is_candidate, rank)
from creative_ads as ads
inner join details using (ad_id, is_candidate)
order by details.rank nulls last, details.daily_spend desc nulls last, details.spend desc, ads.ad_id
