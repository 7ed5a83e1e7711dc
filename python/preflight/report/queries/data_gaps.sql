-- Media gaps have one row per file, so they sort last and the limit cuts them first.
select *, count(*) over () as total_count from data_gaps
order by kind = 'media', gap
limit 40
