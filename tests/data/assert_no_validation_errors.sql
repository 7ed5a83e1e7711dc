{{ preflight.raise_on_errors('select * from ' ~ ref('preflight', 'int_validation_errors')) }}
