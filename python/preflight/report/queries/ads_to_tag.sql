-- Only the columns that creatives/ accepts, so that the completed workbook is a valid input.
select * exclude (spend, currency, account)
from ads_to_tag
order by 1
limit 5000
