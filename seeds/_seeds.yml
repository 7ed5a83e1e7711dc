seeds:
  - name: fields
    description: >
      The field definitions, read by both SQL and Python. A `result` is a metric column of
      `fct_ad_metrics` and of the models downstream of it. An `event_count` may be selected as an
      ad's conversions, and earlier rows take precedence. A `breakdown` identifies the subset of an
      ad's delivery that a row covers.
    config:
      column_types: {is_additive: boolean, is_attributed: boolean, event: varchar}
  - name: header_names
    description: >
      Maps column headers to fields. `only_in` restricts a header to one source or input directory.
      If two columns map to one field, the one with the lower `preference` is used. `detail` is, for
      clicks, their kind (`link`, `all`, `interactions`); for money, its unit (`units`, `cents`,
      `micros`, or `integer_cents` and `integer_micros`, which apply only if every amount is an
      integer); for a date, `week` or `month`; and for conversions, their event. Of the columns
      whose detail is `alternative`, each row uses the first that is not zero.
    config:
      column_types: {header: varchar, detail: varchar, only_in: varchar, preference: integer}
  - name: header_patterns
    description: >
      Regular expressions for the lower-case, unaccented words of a header that `header_names` lacks.
      A pattern alone never maps a column. `kind` is a ratio that identifies other columns (`cpm`,
      `cpc`, `ctr`, `cpa`, `cvr`, `roas`), a field that the header resembles, or a class: `derived`,
      `irrelevant`, `identifier`, `dimension`, `micros`, `other_date` (not the date of the metrics)
      or `volatile` (it changes between syncs, and so is no dimension).
  - name: file_sources
    description: >
      Source detection rules. A sheet's source is the first row for its input directory whose
      `required_headers` are all present. A source with a `platform` is that platform's export, so
      those headers must be its own.
  - name: vocabulary
    description: >
      Synonyms for platforms, formats, the eight themes, languages and conversion events. Words with
      `is_name_tag` are also matched in ad names. A `stop_word` of a name is never a feature.
  - name: tasks
    description: >
      The prediction tasks. A task is trained, or is a product of other tasks, or is the probability
      that another task exceeds a threshold. Its label is `numerator` over `denominator`, or else
      comes from `ml_cohort_labels`. A product is trained directly on its label if history lacks one
      of its factors.
    config:
      column_types: {multiplier: double, at_most: varchar}
  - name: setting_defaults
    description: Every setting, with its default and its allowed values.
    config:
      column_types: {default_value: varchar}
  - name: gap_advice
    description: The `kind` and the advice that `data_gaps` publishes for each missing input.
  - name: decision_thresholds
    description: >
      The tuned constants of the decision rules. The `get_thresholds` macro reads this file at compile
      time and inlines the values, so they require no join.
    config:
      column_types: {value: double}
