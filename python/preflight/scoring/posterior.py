"""The hierarchical model's posterior as lookup tables of effects on the stack's log rate."""

from dataclasses import dataclass
from typing import NamedTuple

from preflight.arrays import Array

# The name of the account trend's `EffectGroup`. It is stored in task_models.json.
TREND_GROUP = "level"
# The feature that holds the id of a past ad: a candidate's parent, or a running ad itself.
PAST_AD_FEATURE = "based_on"


@dataclass(frozen=True)
class EffectTable:
    """The posterior mean and variance of the effect of each of `keys`, the values of `feature`.

    If the feature is a list of words, the means of its words are added and the variances unused.
    """

    feature: str
    keys: list[str]
    means: Array
    variances: Array


@dataclass(frozen=True)
class EffectGroup:
    """One source of variation, such as the campaign.

    An ad takes its effect from the last of `tables` that has its key, or else has the prior `mean`
    and `variance`.
    """

    name: str
    mean: float
    variance: float
    tables: list[EffectTable]


class LaunchShrinkage(NamedTuple):
    """Moves a new ad's log rate to `average + level_shift + weight * (log rate - average)`.

    Only the means of these groups are used.
    """

    # By segment: the log rate of its running ads next week, as a new ad's median
    average: EffectGroup
    # By segment: the part of a recent fall in that rate which a new ad does not share
    level_shift: EffectGroup
    # By account, from 0 to 1
    weight: EffectGroup


@dataclass(frozen=True)
class Posterior:
    """The account trend and random effects of one task model."""

    groups: list[EffectGroup]
    # A new ad's random effects are multiplied by `launch_weight`, and `launch_effect` is added.
    launch_weight: float = 1.0
    launch_effect: float = 0.0
    # For each past ad: what remains of its launch effect next week, and its total variance then.
    running: EffectTable | None = None
    # Only a model of daily history has one.
    launch_shrinkage: LaunchShrinkage | None = None

    @property
    def tables(self) -> list[EffectTable]:
        """Every effect table, in storage order."""
        tables = [table for group in self.groups for table in group.tables]
        if self.running:
            tables.append(self.running)
        return tables + [table for group in self.launch_shrinkage or () for table in group.tables]
