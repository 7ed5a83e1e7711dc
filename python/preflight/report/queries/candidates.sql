select
    scorecard.*,
    coalesce(scorecard.ad_name, scorecard.ad_id) as name,
    ads.platform,
    ads.headline,
    ads.campaign,
    ads.ad_set
from creative_scorecard as scorecard
inner join creative_ads as ads on scorecard.ad_id = ads.ad_id and ads.is_candidate
order by scorecard.rank, scorecard.ad_id
