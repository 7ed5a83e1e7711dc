name: preflight
version: 0.3.0
profile: preflight
require-dbt-version: [">=1.12.0", "<1.13.0"]

test-paths: [tests/data]

flags:
  send_anonymous_usage_stats: false
  # A test over two models waits for both, so `--select +table_a` can pass by itself.
  indirect_selection: buildable
  # Writing every query to the log file takes a tenth of a build. `--log-level-file debug` does.
  log_level_file: info

on-run-end:
  - "{{ preflight.publish_release(results) }}"

seeds:
  preflight:
    # A seed that gains a column in an upgrade must not need --full-refresh.
    +full_refresh: true

models:
  preflight:
    +materialized: table
    marts:
      +access: public
      +contract:
        enforced: true
      study:
        +enabled: "{{ var('study', false) | as_bool }}"
    ml:
      study:
        +enabled: "{{ var('study', false) | as_bool }}"

# They belong to `make test`, and never run in a user's build.
unit_tests:
  preflight:
    +enabled: "{{ var('unit_tests', false) | as_bool }}"
