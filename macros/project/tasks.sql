{#- Returns the task names in the order of the `tasks` seed. `only_public` omits the tasks that
    exist only as components of a goal. -#}
{% macro get_task_names(only_public=false) %}
    {% set tasks = preflight.read_seed('tasks') | sort(attribute='position') %}
    {% set selected_tasks = tasks | selectattr('is_public') if only_public else tasks %}
    {{ return(selected_tasks | map(attribute='task') | list) }}
{% endmacro %}

{#- Returns a dictionary from each public task that is a ratio of two metrics to its
    (numerator, denominator) SQL expressions. -#}
{% macro get_ratio_tasks() %}
    {% set ratios = {} %}
    {% for task in preflight.read_seed('tasks') if task.numerator and task.is_public %}
        {% do ratios.update({task.task: (task.per ~ ' * ' ~ task.numerator, task.denominator)}) %}
    {% endfor %}
    {{ return(ratios) }}
{% endmacro %}

{#- Returns a dictionary from each task that is measured on install cohorts to the number of days
    after install at which its label is known. -#}
{% macro get_cohort_task_horizons() %}
    {{ return({'d1_retention': 1, 'd7_retention': 7, 'd30_retention': 30, 'install_quality': 7}) }}
{% endmacro %}

{#- Returns the 1-based index of the task `name` in the lists of a score. -#}
{% macro get_task_index(name) %}
    {{ return(preflight.get_task_names().index(name) + 1 if execute else 1) }}
{% endmacro %}
