preflight:
  target: local
  outputs:
    local:
      type: duckdb
      path: "{{ env_var('PREFLIGHT_WAREHOUSE', '') or env_var('PREFLIGHT_DATA', 'demo') ~ '/warehouse' }}/build.duckdb"
      threads: 2
      config_options:
        memory_limit: "{{ env_var('PREFLIGHT_MEMORY', '1GB') }}"
      plugins:
        - module: preflight.plugin
          config:
            data: "{{ env_var('PREFLIGHT_DATA', 'demo') }}"
            warehouse: "{{ env_var('PREFLIGHT_WAREHOUSE', '') }}"
