"""Train the ad model from an account's history.

The build and each week of the backtest take the same path:

    tables = TrainingTables(examples, periods, cohort_labels)        # tables.py
    dataset = TrainingDataset.from_tables(tables, encoders, names)  # dataset.py
    result = fit_ad_model(dataset, tasks, settings)                  # ad_model.py
    forecasts = predict_next_week(result, dataset)                   # forecasts.py

For each rate, `fit_ad_model` runs these steps:

1. `rates.train_rate` trains the stack, and `model_selection` shrinks it to the average.
2. `rate_model.fit_rate_model` exports the stack to ONNX, and fits `preflight.hierarchical` on it.
3. `evaluation.TaskEvaluation` derives metrics and intervals from the out-of-fold predictions.

dbt's Python models call `jobs`. `click_model` is a separate model, of single impressions.
"""
