"""The configuration of one stacked ensemble."""

from dataclasses import dataclass, field

import pyarrow as pa

from preflight.arrays import Array
from preflight.ensemble.encoding import FeatureConfig
from preflight.ensemble.folds import Folds
from preflight.ensemble.learners import Parameters
from preflight.ensemble.meta_learners import FitMetaLearner, fit_nonnegative_ridge
from preflight.ensemble.target_encoding import FitTargetEncoding, fit_target_encoding
from preflight.ensemble.targets import Target, TargetValues
from preflight.features.modalities import ModalityFeatures


@dataclass(frozen=True)
class EnsembleConfig:
    """The features, target, folds and learners of a stack.

    Attributes:
        features: The columns that the learners may read.
        target: The label. A row whose label is NULL only adds its levels to the final encoder.
        folds: The cross-validation fold of each row of the table.
        learners: Overrides of the default parameters, by the name of each base learner to fit.
        fit_meta_learner: Fits the meta-learner to out-of-fold predictions.
        fit_target_encoding: Fits the target encoding that the tree learners read.
        weights: For each row, a multiplier of the sample weight that `target` gives it.
        groups: The columns that identify nested groups of rows, coarsest first.
        modalities: Text and image features, by the column that holds their keys.
        tuning_trials: The number of tuning trials for each learner. 0 disables tuning.
    """

    features: FeatureConfig
    target: Target
    folds: Folds
    learners: dict[str, Parameters] = field(default_factory=dict)
    fit_meta_learner: FitMetaLearner = fit_nonnegative_ridge
    fit_target_encoding: FitTargetEncoding = fit_target_encoding
    weights: Array | None = None
    groups: tuple[str, ...] = ()
    modalities: dict[str, ModalityFeatures] = field(default_factory=dict)
    tuning_trials: int = 0

    def prepare_target(self, table: pa.Table, train_rows: Array, rows: Array) -> TargetValues:
        """Return the weighted target of `rows`, transformed by statistics of `train_rows` only."""
        labels = table.select(self.target.columns)
        target = self.target.prepare(labels.take(train_rows), labels.take(rows))
        if self.weights is None:
            return target
        return TargetValues(
            target.values, target.noise_variances, target.weights * self.weights[rows]
        )

    def get_content_indices(self, table: pa.Table) -> dict[str, Array]:
        """Return, by modality, the index of each row's content in that modality's features."""
        return {
            name: modality.get_row_indices(table[name])
            for name, modality in self.modalities.items()
        }
