"""Hyperparameter tuning with Optuna's tree-structured Parzen estimator (TPE).

Tuning is nested inside each fold, so a model's validation rows never select its parameters.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from preflight.arrays import Array
from preflight.ensemble.base_models import BaseModels
from preflight.ensemble.config import EnsembleConfig
from preflight.ensemble.learners import Parameters, get_learner_class
from preflight.ensemble.targets import compute_losses


def tune_learners(table: pa.Table, config: EnsembleConfig, rows: Array) -> dict[str, Parameters]:
    """Return each learner's best parameters, validated on the last fold among `rows`."""
    folds = config.folds.take(rows)
    if np.ptp(folds.fold_ids):
        is_validation = folds.fold_ids == folds.fold_ids.max()
    else:
        # There is only one fold, so validate on a quarter of its groups.
        is_validation = folds.group_ids % 4 == 0
    train_rows, validation_rows = rows[~is_validation], rows[is_validation]
    if not config.tuning_trials or not len(train_rows) or not len(validation_rows):
        return config.learners
    target = config.prepare_target(table, train_rows, validation_rows)

    def compute_validation_loss(name: str, parameters: Parameters) -> float:
        models = BaseModels.fit(table, replace(config, learners={name: parameters}), train_rows)
        predictions = models.predict(table.take(validation_rows))
        content_effects = sum(predictions[modality] for modality in config.modalities)
        losses = compute_losses(config.target, target.values, predictions[name] + content_effects)
        return float(np.average(losses, weights=target.weights))

    return {
        name: search_parameters(
            name, parameters, partial(compute_validation_loss, name), config.tuning_trials
        )
        for name, parameters in config.learners.items()
    }


def search_parameters(
    learner_name: str,
    initial_parameters: Parameters,
    compute_loss: Callable[[Parameters], float],
    trial_count: int,
) -> Parameters:
    """Return the parameters that minimise `compute_loss` in `trial_count` trials.

    The result is `initial_parameters` unless a trial has a lower loss.
    """
    import optuna

    def run_trial(trial: optuna.Trial) -> float:
        parameters = dict(initial_parameters)
        for name, (low, high) in get_learner_class(learner_name).search_space.items():
            if isinstance(low, int):
                parameters[name] = trial.suggest_int(name, low, int(high), log=True)
            else:
                parameters[name] = trial.suggest_float(name, low, high, log=True)
        return compute_loss(parameters)

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.TPESampler(seed=0, n_startup_trials=max(3, trial_count // 4))
    study = optuna.create_study(sampler=sampler)
    study.optimize(run_trial, n_trials=trial_count)
    if study.best_value < compute_loss(initial_parameters):
        return initial_parameters | study.best_params
    return initial_parameters
