select
    ad_id, other_ad_id, days, difference, difference_low, difference_high, chance_better,
    spend_to_settle
from ad_comparisons
order by least(spend, other_spend) desc, ad_id, other_ad_id
