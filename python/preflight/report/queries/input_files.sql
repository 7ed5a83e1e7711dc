select *, count(*) over () as total_count from ingest_files
order by file
limit 200
