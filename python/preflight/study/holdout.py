"""A stack that is fitted on a training set and evaluated on a test set."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from preflight.arrays import Array
from preflight.ensemble.config import EnsembleConfig
from preflight.ensemble.folds import make_random_folds
from preflight.ensemble.meta_learners import LearnerPredictions
from preflight.ensemble.stacking import Stack, fit_stack
from preflight.ensemble.targets import TargetValues
from preflight.study.scores import ScoreRows, compute_scores

TEST_FRACTION = 0.2
SPLIT_SEED = 42


@dataclass(frozen=True)
class HoldoutExperiment:
    """A `stack` that was fitted on rows of `table` outside the mask `is_test`."""

    table: pa.Table
    is_test: Array
    stack: Stack

    @classmethod
    def fit(
        cls,
        table: pa.Table,
        config: EnsembleConfig,
        is_test: Array | None = None,
        is_trainable: Array | None = None,
    ) -> HoldoutExperiment:
        """Split `table`, and fit a stack on its training set.

        Args:
            table: The labelled rows.
            config: The stack. Its folds are replaced by random folds of the training set.
            is_test: A mask of the test set. By default it is a seeded `TEST_FRACTION` of the rows.
            is_trainable: A mask that further restricts the training set, for ablations.
        """
        if is_test is None:
            permutation = np.random.default_rng(SPLIT_SEED).permutation(table.num_rows)
            is_test = permutation < TEST_FRACTION * table.num_rows
        train_table = table.filter(~is_test if is_trainable is None else ~is_test & is_trainable)
        folds = make_random_folds(train_table.num_rows)
        return cls(table, is_test, fit_stack(train_table, replace(config, folds=folds)))

    @property
    def config(self) -> EnsembleConfig:
        """The configuration that the stack was fitted with."""
        return self.stack.base_models.config

    @cached_property
    def train_table(self) -> pa.Table:
        """The rows outside the test set."""
        return self.table.filter(~self.is_test)

    @cached_property
    def test_table(self) -> pa.Table:
        """The test set."""
        return self.table.filter(self.is_test)

    @cached_property
    def train_target(self) -> TargetValues:
        """The labels of `train_table`."""
        return self.config.target.prepare(self.train_table, self.train_table)

    @cached_property
    def test_target(self) -> TargetValues:
        """The labels of `test_table`, transformed by statistics of `train_table`."""
        return self.config.target.prepare(self.train_table, self.test_table)

    @cached_property
    def learner_predictions(self) -> LearnerPredictions:
        """Each base learner's predictions for the test set."""
        return self.stack.base_models.predict(self.test_table)

    @cached_property
    def predictions(self) -> Array:
        """The stack's predictions for the test set, or the base learner's if there is only one."""
        if len(self.config.learners) == 1:
            (name,) = self.config.learners
            return self.learner_predictions[name]
        return self.stack.meta_learner.predict(self.learner_predictions)

    def predict_without(self, excluded: Collection[str]) -> Array:
        """Refit the meta-learner without the `excluded` learners, and predict the test set."""
        meta_learner = self.stack.out_of_fold.fit_meta_learner(excluded=excluded)
        return meta_learner.predict(self.learner_predictions)

    def compute_scores(self, predictions: Array | None = None) -> ScoreRows:
        """Return the test set's metrics for `predictions`, by default `self.predictions`."""
        if predictions is None:
            predictions = self.predictions
        return compute_scores(self.config.target, self.test_target.values, predictions)
