{{ config(materialized='view') }}

select * from {{ ref('preflight', 'ml_stored_versions') }}
where is_served
