"""The feature encoder and the base learners, fitted on one set of rows."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from preflight.arrays import Array, factorize_column, gather_by_code
from preflight.ensemble.config import EnsembleConfig
from preflight.ensemble.encoding import FeatureEncoder
from preflight.ensemble.learners import GAUSSIAN_PROCESS, get_learner_class
from preflight.ensemble.learners.additive import AdditiveLearner, ContentEffect
from preflight.ensemble.learners.base import BaseLearner, EncodedFeatures, compute_clipped_logit
from preflight.ensemble.meta_learners import AVERAGE, LearnerPredictions
from preflight.ensemble.targets import BinaryTarget


@dataclass(frozen=True)
class BaseModels:
    """The first level of a stack.

    Attributes:
        config: The configuration, with any tuned parameters.
        encoder: Maps feature values to codes.
        rank_tables: For each column, the rank of each code.
        average: The weighted mean of the target, as a logit if the target is binary.
        learners: The fitted learners. One that had no input or a constant target is absent.
    """

    config: EnsembleConfig
    encoder: FeatureEncoder
    rank_tables: list[Array]
    average: float
    learners: dict[str, BaseLearner]

    @classmethod
    def fit(
        cls,
        table: pa.Table,
        config: EnsembleConfig,
        train_rows: Array,
        encoder: FeatureEncoder | None = None,
    ) -> BaseModels:
        """Fit the learners of `config` on `train_rows`, and the encoder too unless it is given."""
        train_table = table.take(train_rows)
        encoder = encoder or FeatureEncoder.fit(train_table, config.features)
        target = config.prepare_target(table, train_rows, train_rows)
        is_binary = isinstance(config.target, BinaryTarget)
        average = float(np.average(target.values, weights=target.weights))
        if is_binary:
            average = float(compute_clipped_logit(average))

        codes = encoder.encode(train_table)
        rank_tables, train_ranks = config.fit_target_encoding(
            encoder, codes, target, config.folds.group_ids[train_rows]
        )
        features = EncodedFeatures(
            encoder=encoder,
            codes=codes,
            ranks=train_ranks,
            modalities=config.modalities,
            content_indices=config.get_content_indices(train_table),
            groups=[factorize_column(train_table[name]) for name in config.groups],
        )
        learners = {}
        for name, parameters in config.learners.items():
            learner = get_learner_class(name)(parameters, is_binary)
            reads_content = bool(config.modalities) and isinstance(learner, AdditiveLearner)
            if (encoder.columns or reads_content) and np.ptp(target.values) > 0:
                learner.fit(features, target)
                learners[name] = learner
        return cls(config, encoder, rank_tables, average, learners)

    @property
    def content_effects(self) -> dict[str, ContentEffect]:
        """The Gaussian process's effect for each modality whose content varied in training."""
        learner = self.learners.get(GAUSSIAN_PROCESS)
        return learner.content_effects if isinstance(learner, AdditiveLearner) else {}

    def predict(self, table: pa.Table) -> LearnerPredictions:
        """Return each learner's predictions, and each modality's effect, for `table`."""
        return self.predict_codes(
            self.encoder.encode(table), self.config.get_content_indices(table)
        )

    def predict_codes(self, codes: Array, content_indices: dict[str, Array]) -> LearnerPredictions:
        """Return `predict`'s result for encoded rows. An unfitted learner predicts `average`."""
        features = EncodedFeatures(
            encoder=self.encoder,
            codes=codes,
            ranks=gather_by_code(self.rank_tables, codes),
            modalities=self.config.modalities,
            content_indices=content_indices,
        )
        average = np.full(len(codes), self.average)
        predictions = dict.fromkeys([AVERAGE, *self.config.learners], average)
        for name, learner in self.learners.items():
            predictions[name] = learner.predict(features)
        for name, modality in self.config.modalities.items():
            if effect := self.content_effects.get(name):
                predictions[name] = effect.predict(modality, content_indices[name])
            else:
                predictions[name] = np.zeros(len(codes))
        return predictions
