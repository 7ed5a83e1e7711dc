"""The prediction tasks of seeds/tasks.csv, and the dependencies between them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from preflight.arrays import Array

# The values of `Task.kind`.
TRAINED = "trained"
PRODUCT = "product"
THRESHOLD = "threshold"


@dataclass(frozen=True)
class Task:
    """A row of seeds/tasks.csv.

    Attributes:
        task: The task's name.
        title: Its display name.
        kind: `TRAINED` has its own stack, `PRODUCT` multiplies other tasks, and `THRESHOLD` is the
            probability that another task reaches a threshold.
        built_from: The source tasks of a product or threshold, separated by spaces.
        multiplier: A product's constant factor.
        is_inverse: Whether the task is a cost per event, the reciprocal of an event rate.
        at_most: Integers and task names that are upper bounds, separated by spaces.
        volume_from: The task that converts impressions to this task's exposure.
        is_per_event: Whether each conversion event has its own model.
        needs: The input that the task requires, as shown to the user.
        numerator: The metric in the numerator of the observed value.
        denominator: The metric in its denominator.
        per: The factor that the ratio is multiplied by, such as 1000 for CPM.
        borrows_from: Upper-funnel metrics that inform this task, separated by spaces.
    """

    task: str
    title: str
    kind: str
    built_from: str | None
    multiplier: float | None
    is_inverse: bool
    at_most: str | None
    volume_from: str | None
    is_per_event: bool
    needs: str
    numerator: str | None = None
    denominator: str | None = None
    per: float | None = None
    borrows_from: str | None = None

    @property
    def event_column(self) -> str | None:
        """The metric that is counted: clicks for both CTR and CPC."""
        return self.denominator if self.is_inverse else self.numerator

    @property
    def exposure_column(self) -> str | None:
        """The metric that events are counted per: impressions for CTR, and spend for CPC."""
        return self.numerator if self.is_inverse else self.denominator

    @property
    def source_exponents(self) -> dict[str, int]:
        """The exponent of each source task: `cpm /ctr` is `{"cpm": 1, "ctr": -1}`."""
        terms = (self.built_from or "").split()
        return {term.lstrip("/"): -1 if term.startswith("/") else 1 for term in terms}

    @property
    def sign(self) -> int:
        """The factor that converts the task's log value to the log event rate."""
        return -1 if self.is_inverse else 1

    def compute_log_product(self, log_predictions: dict[str, Array]) -> Array:
        """Return a product task's log value from its sources' `log_predictions`."""
        terms = [
            exponent * log_predictions[source] for source, exponent in self.source_exponents.items()
        ]
        return np.asarray(np.log(self.multiplier or 1) + sum(terms))

    def compute_log_upper_bound(self, log_predictions: dict[str, Array]) -> Array | float:
        """Return the log of the lowest `at_most` bound. Tasks not in `log_predictions` set none."""
        log_upper_bound: Array | float = np.inf
        for bound in (self.at_most or "").split():
            log_bound: Array | float
            if bound.isdigit():
                log_bound = np.log(float(bound))
            else:
                log_bound = log_predictions.get(bound, np.inf)
            log_upper_bound = np.minimum(log_upper_bound, log_bound)
        return log_upper_bound

    def compute_volume(self, impressions: Array, log_predictions: dict[str, Array]) -> Array:
        """Return `impressions` times the `volume_from` task, which is proportional to exposure."""
        return np.asarray(impressions * np.exp(log_predictions.get(self.volume_from or "", 0.0)))


def expand_task_dependencies(requested_tasks: Iterable[str], tasks: list[Task]) -> set[str]:
    """Return `requested_tasks` with every task that their predictions and intervals depend on.

    `tasks` must be in dependency order. CPM is always included, since it converts a budget to
    impressions. The result may also hold the integer bounds of `at_most`, which match no task.
    """
    required_tasks = {*requested_tasks, "cpm"}
    for task in reversed(tasks):
        if task.task in required_tasks:
            required_tasks.update(task.source_exponents, (task.at_most or "").split())
            if task.volume_from:
                required_tasks.add(task.volume_from)
    return required_tasks
