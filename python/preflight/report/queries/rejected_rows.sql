select *, count(*) over () as total_count from ingest_rejects
order by file, line
limit 20
