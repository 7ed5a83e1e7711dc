"""Priors and tuned constants. Decision thresholds are in seeds/decision_thresholds.csv."""

from typing import Any

# ==== Text and image features ====

# The gamma of the RBF kernel `exp(gamma * (cosine similarity - 1))` between embeddings.
TEXT_RBF_GAMMA = 2.0
IMAGE_RBF_GAMMA = 1.0

# The prior share of the variance between ads that the embeddings explain.
TEXT_PRIOR_VARIANCE_SHARE = 0.1
IMAGE_PRIOR_VARIANCE_SHARE = 0.3

# The multilingual text encoder is selected if more than this share of the texts is not English.
MAX_NON_ENGLISH_TEXT_SHARE = 0.2
# An ASCII text of at least this many words is not English if it has no common English word.
MIN_WORDS_TO_DETECT_LANGUAGE = 12

# Two files are near-duplicates if their perceptual hashes (pixels from 0 to 255) differ by less
# than these, and their measures by no more than the tolerances.
DUPLICATE_MEAN_PIXEL_DIFFERENCE = 4
DUPLICATE_MAX_PIXEL_DIFFERENCE = 28
DUPLICATE_BRIGHTNESS_TOLERANCE = 0.02
DUPLICATE_CONTRAST_TOLERANCE = 0.03
DUPLICATE_RELATIVE_ASPECT_TOLERANCE = 0.02
DUPLICATE_SECONDS_TOLERANCE = 0.3

# ==== Hierarchical model (effects are on the log rate) ====

# Negative binomial regression

# The variance of a period's rate around its mean. It caps the information in one row.
NEGATIVE_BINOMIAL_DISPERSION = 0.005
# Added to a count, so that its logarithm is finite where there are no events
EVENT_PSEUDOCOUNT = 0.5
# The ages in days at which a new bin starts. An ad's periods are summed within each bin.
AGE_BIN_EDGES = (1, 3, 7, 14, 28, 56, 112, 224, 448)

# Random effects

# By feature: the standard deviation from which the empirical Bayes updates start
RANDOM_EFFECT_PRIOR_SDS = {
    "level_key": 1.0,
    "campaign_words": 0.03,
    "account_campaign": 0.15,
    "ad_set_words": 0.08,
    "account_ad_set": 0.15,
    "name_words": 0.07,
    "creative": 0.15,
    "ad_id": 0.15,
}
# The weight of the prior variance in an update, as a number of groups
RANDOM_EFFECT_PRIOR_GROUP_COUNT = 12.0
# Words co-occur, so each contributes fewer degrees of freedom than it would alone.
WORD_DEGREES_OF_FREEDOM_FACTOR = 0.6
# The effect of each segment and age bin, which absorbs the changes that all ads share
SEGMENT_TIME_EFFECT_SD = 1.0
# The week-to-week change in an ad's rate, which no amount of data removes
AD_WEEKLY_DRIFT_SD = 0.13

# Covariates

# The prior slope on an ad's effect at the first funnel step, and at each later step
FIRST_FUNNEL_STEP_SLOPE = 0.2
LATER_FUNNEL_STEP_SLOPE = 0.1
FUNNEL_STEP_SLOPE_SD = 0.05
# The effect of an ad's first days of delivery
LAUNCH_PERIOD_DAYS = 7
LAUNCH_EFFECT_PRIOR_MEAN = -0.05
LAUNCH_EFFECT_PRIOR_SD = 0.15
# The fraction of its name, creative, ad set and campaign effects that a new ad inherits
LAUNCH_INHERITED_FRACTION = 0.8
# Running ads wear out, so a new ad shares only this fraction of a fall in its segment's rate below
# the mean of this many days.
LAUNCH_SHARED_DECLINE_FRACTION = 0.4
LAUNCH_BASELINE_DAYS = 28

# The launch gate

# The backtest weeks whose launches count
LAUNCH_GATE_WINDOW_DAYS = 42
# The normal prior of the weight of a new ad's deviation from its segment's average
LAUNCH_WEIGHT_PRIOR_MEAN = 0.75
LAUNCH_WEIGHT_PRIOR_SD = 0.3
# Launches are correlated, so no number of them counts as more than this many independent ones.
LAUNCH_GATE_MAX_SAMPLE_SIZE = 300

# Time decay

DECAY_HALF_LIFE_GRID_DAYS = (7, 10, 14, 20, 28)
# The log-normal prior of the half-life
DECAY_HALF_LIFE_PRIOR_DAYS = 14
DECAY_HALF_LIFE_PRIOR_LOG_SD = 0.5
# The number of past weeks on which each half-life is evaluated
DECAY_VALIDATION_WEEKS = 12
# Weekly results are far from independent, so their log likelihood is tempered.
DECAY_LIKELIHOOD_WEIGHT = 0.05
# The gamma-Poisson forecast that evaluates a half-life: its prior count, and its gamma shape
DECAY_PRIOR_EVENTS = 5.0
DECAY_GAMMA_SHAPE = 10.0
# A fraction of each weight decays slowly, so that a relaunch inherits its parent's effects.
SLOW_DECAY_FRACTION = 0.12
SLOW_DECAY_HALF_LIFE_DAYS = 365

# Account trend

TREND_LOOKBACK_DAYS = 120
# The exponential kernels, each as a standard deviation and a length scale in days
TREND_KERNELS = ((0.7, 90), (0.2, 20))
TREND_INTERCEPT_SD = 1.0
TREND_WEEKDAY_SD = 0.12
TREND_DAILY_NOISE_SD = 0.1
# A day's additional noise, per squared log ratio of its spend to last week's mean
TREND_UNUSUAL_SPEND_SD = 0.2
# Multipliers of the kernels and of the daily noise, over which the posterior is averaged
TREND_SCALE_GRID = (0.2, 0.4, 0.7, 1.2)
# The half-life of the weighted mean that gives the trend's prior mean
TREND_PRIOR_MEAN_HALF_LIFE_DAYS = 14
# The normal prior of the elasticity of a day's events with respect to its spend
DAILY_SPEND_ELASTICITY = 0.65
DAILY_SPEND_ELASTICITY_SD = 0.08
# The fraction of the daily diminishing returns that persists over a week
WEEKLY_DIMINISHING_RETURNS_FRACTION = 0.65
MIN_SPEND_ELASTICITY = 0.3
MAX_SPEND_ELASTICITY = 0.97
MAX_ABS_LOG_SPEND_RATIO = 1.5

# Tracking outages

# The baseline conversion rate comes from this many earlier days, with this many conversions.
OUTAGE_BASELINE_DAYS = 14
OUTAGE_MIN_BASELINE_CONVERSIONS = 20
# Each day of an outage has at most this fraction of its expected conversions.
OUTAGE_MAX_OBSERVED_FRACTION = 0.08
OUTAGE_MIN_EXPECTED_CONVERSIONS = 12
# A longer run is a permanent change.
OUTAGE_MAX_DAYS = 28

# Reporting lag

# Each prior is the probability of any lag and, given a lag, the mean and standard deviation of the
# share that is missing after one day. Google, Microsoft and Amazon date a conversion by its click,
# so past days keep growing. Two Google accounts lacked 16% and 40%, three Meta accounts 0%.
CLICK_DATED_NETWORKS = ("google", "microsoft", "amazon")
CLICK_DATED_LAG_PRIOR = (0.95, 0.28, 0.12)
DEFAULT_LAG_PRIOR = (0.05, 0.3, 0.2)
# Upper bounds on the probability of a lag where the download date is unknown. A platform's export
# is nearly always recent, but a table in the plain format may be an archive.
MAX_LAG_PROBABILITY_UNDATED_EXPORT = 0.85
MAX_LAG_PROBABILITY_UNDATED_TABLE = 0.25
# The grid of lag curves. The missing share decays as a Lomax survival function: a power law at the
# lower tail index, and nearly exponentially at the higher.
LAG_MISSING_SHARE_RANGE = (0.05, 0.85, 0.05)  # Start, stop and step
LAG_DECAY_DAYS_GRID = (1.0, 1.5, 2.2, 3.0, 4.5, 7.0)
LAG_TAIL_INDEX_GRID = (0.8, 50.0)
# Restated counts are overdispersed, so their log likelihood is tempered.
LAG_RESTATEMENT_WEIGHT = 0.3
# A few conversions are restated even without a lag.
LAG_MAX_UNCHANGED_SHARE = 0.995
LAG_MIN_RESTATED_CONVERSIONS = 30
LAG_MIN_DAY_COUNT = 10
# Daily rates follow a Student's t distribution, since promotions give them heavy tails.
LAG_RATE_DEGREES_OF_FREEDOM = 4
# The half-life of a day's weight in next week's trend
LAG_TREND_HALF_LIFE_DAYS = 3

# ==== Stacked ensemble and click model ====

# Rate targets

# The counting variance at which an ad has half of its maximum weight: 4 expected events.
WEIGHT_SATURATION_VARIANCE = 0.25
# Centre of the log-normal hyperprior on the gamma shape. 4 is a coefficient of variation of 0.5.
GAMMA_PRIOR_SHAPE = 4.0
# Pseudo-count that keeps the mean rate positive in an account that has no events.
GAMMA_PRIOR_PSEUDO_EVENTS = 0.5

# Cross-validation

# The earliest rows of a time-series split, which are never validated on.
TIME_SERIES_INITIAL_TRAIN_FRACTION = 0.3

# Target encoding

# The sample weight at which a level's mean is shrunk halfway to the overall mean.
TARGET_ENCODING_SMOOTHING = 5.0
# Without cross-fitting, a level below either threshold is encoded as the overall mean.
TARGET_ENCODING_MIN_ROWS = 3
TARGET_ENCODING_MIN_FRACTION = 0.002

# Variance models

# Lower bound on an estimate of the variance that counting noise does not explain.
ENSEMBLE_MIN_SIGNAL_VARIANCE = 0.02
# The weight of a variance component's prior, in groups.
VARIANCE_COMPONENT_PRIOR_STRENGTH = 2
# The number of groups at which a level's log variance is shrunk halfway to the overall one.
HETEROSCEDASTICITY_PRIOR_GROUPS = 8.0
# The gain in log likelihood that a column must bring for each of its levels.
HETEROSCEDASTICITY_PENALTY_PER_LEVEL = 3.0
# Lower bound on a level's variance before shrinkage, relative to the overall variance.
HETEROSCEDASTICITY_MIN_VARIANCE_RATIO = 0.05

# Gaussian process

# Prior variance of each component, as a fraction of the target's signal variance.
GP_GROUP_VARIANCE_FRACTION = 0.12
GP_CATEGORY_VARIANCE_FRACTION = 0.03
GP_NUMERIC_VARIANCE_FRACTION = 0.004
GP_LONG_TERM_VARIANCE_FRACTION = 0.2
GP_SHORT_TERM_VARIANCE_FRACTION = 0.02
GP_NGRAM_VARIANCE_FRACTION = 0.06
GP_RESIDUAL_VARIANCE_FRACTION = 0.2
# Length scales of the two exponential kernels over the launch date.
GP_LONG_TERM_LENGTH_SCALE_DAYS = 1000
GP_SHORT_TERM_LENGTH_SCALE_DAYS = 5
# Of the Student-t distribution of the residuals, which down-weights outliers.
GP_RESIDUAL_DEGREES_OF_FREEDOM = 4
# Ridge penalty on the level means that are removed before testing for heteroscedasticity.
GP_BACKFITTING_PENALTY = 3

# Base learners: default parameters, and the bounds within which tuning searches

GP_DEFAULT_PARAMETERS: dict[str, Any] = {
    # The weight of each component's prior variance, in effective parameters.
    "prior_strength": 2.0,
    "iteration_count": 5,
}
GP_SEARCH_SPACE: dict[str, tuple[float, float]] = {"prior_strength": (0.5, 10.0)}

# `C` is the inverse of the L2 penalty.
LOGISTIC_DEFAULT_PARAMETERS: dict[str, Any] = {"C": 0.04}
LOGISTIC_SEARCH_SPACE: dict[str, tuple[float, float]] = {"C": (0.005, 1.0)}
# Feature scales of a numeric column. Under the L2 penalty, a larger scale is shrunk less.
LOGISTIC_SLOPE_SCALE = 2
LOGISTIC_BIN_SCALE = 0.5

GBDT_SEARCH_SPACE: dict[str, tuple[float, float]] = {
    "n_estimators": (30, 100),
    "max_depth": (2, 10),
    "learning_rate": (0.03, 0.3),
}

HIST_GRADIENT_BOOSTING_DEFAULT_PARAMETERS: dict[str, Any] = {
    "max_iter": 30,
    "learning_rate": 0.15,
    "max_leaf_nodes": 8,
    "min_samples_leaf": 10,
    "l2_regularization": 5.0,
    "early_stopping": False,
}
HIST_GRADIENT_BOOSTING_SEARCH_SPACE: dict[str, tuple[float, float]] = {
    "learning_rate": (0.03, 0.3),
    "max_leaf_nodes": (4, 32),
    "min_samples_leaf": (5, 50),
}

LIGHTGBM_DEFAULT_PARAMETERS: dict[str, Any] = {
    # The Huber loss bounds the influence of an outlier.
    "objective": "huber",
    "alpha": 1.0,
    "n_estimators": 120,
    "learning_rate": 0.05,
    "num_leaves": 8,
    "min_child_samples": 10,
    "reg_lambda": 5.0,
    "colsample_bytree": 0.8,
}
LIGHTGBM_SEARCH_SPACE: dict[str, tuple[float, float]] = {
    "learning_rate": (0.02, 0.2),
    "num_leaves": (4, 32),
    "min_child_samples": (5, 50),
    "colsample_bytree": (0.3, 1.0),
}

RANDOM_FOREST_DEFAULT_PARAMETERS: dict[str, Any] = {
    "n_estimators": 20,
    "max_leaf_nodes": 32,
    "min_samples_leaf": 5,
    "max_features": 0.8,
}
RANDOM_FOREST_SEARCH_SPACE: dict[str, tuple[float, float]] = {
    "max_depth": (3, 12),
    "min_samples_leaf": (2, 60),
    "max_features": (0.2, 1.0),
}

XGBOOST_DEFAULT_PARAMETERS: dict[str, Any] = {
    "n_estimators": 80,
    "learning_rate": 0.07,
    "max_depth": 4,
    "min_child_weight": 5,
    "reg_lambda": 5.0,
    "subsample": 0.8,
}
XGBOOST_SEARCH_SPACE: dict[str, tuple[float, float]] = {
    "learning_rate": (0.02, 0.3),
    "max_depth": (2, 5),
    "subsample": (0.5, 1.0),
    "colsample_bytree": (0.3, 1.0),
}

# Meta-learner

# The prior weight of the Gaussian process. The tree learners share the remainder equally.
META_LEARNER_GP_PRIOR_WEIGHT = 0.5
# The ridge penalty towards the prior weights, in groups of evidence.
META_LEARNER_RIDGE_PENALTY = 40.0
# Lower bound on the absolute residual at which the loss changes from quadratic to linear.
META_LEARNER_MIN_HUBER_THRESHOLD = 0.05
# The counting variance at which a row has half of its weight in the median correction.
META_LEARNER_MEDIAN_NOISE_VARIANCE = 0.05
# The total row weight at which half of the median correction is applied.
META_LEARNER_MEDIAN_PRIOR_WEIGHT = 100
# A modality's shrinkage weight rises linearly from 0 to 1 between these z-scores.
MODALITY_SHRINKAGE_Z_SCORE_RANGE = (1.0, 2.5)
# With fewer validation rows of unseen content than this, the default weight applies.
MODALITY_SHRINKAGE_MIN_ROWS = 15
MODALITY_SHRINKAGE_DEFAULT_WEIGHT = 0.5

# Click model

CLICK_VALIDATION_FRACTION = 0.3
# A click log with fewer rows is boosted for more rounds at a lower learning rate.
CLICK_SMALL_LOG_ROWS = 100_000
CLICK_SMALL_LOG_BOOSTING: dict[str, Any] = {"n_estimators": 400, "learning_rate": 0.035}
CLICK_LARGE_LOG_BOOSTING: dict[str, Any] = {"n_estimators": 200, "learning_rate": 0.08}
# A tree has `sqrt(row_count) / CLICK_LEAF_COUNT_DIVISOR` leaves, clipped to the range.
CLICK_LEAF_COUNT_DIVISOR = 10
CLICK_LEAF_COUNT_RANGE = (6, 32)
CLICK_TREE_REGULARIZATION: dict[str, Any] = {"colsample_bytree": 0.3, "reg_lambda": 20.0}
CLICK_LIGHTGBM_PARAMETERS: dict[str, Any] = {"min_child_samples": 40, "extra_trees": True}
CLICK_XGBOOST_PARAMETERS: dict[str, Any] = {"n_estimators": 200}

# ==== Ad model training ====

# Sample weights

# An ad's weight in the stack halves with this many days between its launch and the latest launch.
SAMPLE_WEIGHT_HALF_LIFE_DAYS = 365
MIN_SAMPLE_WEIGHT = 0.02
# The weight of an external row, relative to a first-party ad
EXTERNAL_ROW_WEIGHT = 0.3

# Model selection

# With fewer labelled ads or events, no stack is trained.
MIN_ADS_FOR_STACK = 20
MIN_EVENTS_FOR_STACK = 10
# The z-score at which the stack is served in full, and above which external rows are used
SIGNIFICANT_IMPROVEMENT_Z_SCORE = 2.0
# The stack's weight in a fold that has no earlier fold to be validated on
UNVALIDATED_STACK_WEIGHT = 0.5
# The contrast z-score, and the number of validation ads, at which a model may rank candidates
SEPARATION_Z_SCORE = 2.5
MIN_ADS_FOR_SEPARATION = 20

# Event sizes, which convert an amount of money to a count with Poisson variance

# A conversion's size as a multiple of the mean order value, which allows for the variance of values
REVENUE_EVENT_SIZE_FACTOR = 1.5
# Where spend is not charged by the click, one event is this many impressions' spend.
IMPRESSIONS_PER_SPEND_EVENT = 5
# A network charges by the click if ads without clicks have less than this fraction of its CPM.
MAX_CLICKLESS_CPM_RATIO = 0.25
# The lower bound on a cohort label's event size, as a fraction of the label's maximum
MIN_COHORT_EVENT_SIZE_FRACTION = 0.1

# Interval calibration

# By column: the variance that an unseen category adds, relative to the residual variance
RARE_CATEGORY_VARIANCES = {"platform": 3.0, "objective": 2.0}
DEFAULT_RARE_CATEGORY_VARIANCE = 0.3
# A missing value is probably one of the known categories, so it adds only this fraction.
MISSING_CATEGORY_VARIANCE_FRACTION = 0.25
# The prior shares of the residual variance: campaign, ad set and ad
PRIOR_RESIDUAL_VARIANCE_SHARES = (0.3, 0.2, 0.5)
# Without validation rows, the 80% interval spans a factor of about three in each direction.
UNVALIDATED_RESIDUAL_SD = 0.85
# The grid and normal prior of the log ratio of the calibrated to the maximum likelihood scale
INTERVAL_LOG_SCALE_GRID = (-1.5, 1.2, 37)  # Start, stop and count
INTERVAL_LOG_SCALE_PRIOR_SD = 0.3
# Intervals widen by this fraction divided by the effective number of validation groups.
INTERVAL_SMALL_SAMPLE_INFLATION = 0.6
# Of the log of the mean factor, around its log-normal value
MEAN_FACTOR_PRIOR_SD = 0.2

# Threshold tasks

# A high rate is one above this quantile.
HIGH_RATE_QUANTILE = 0.75
# A smaller peer group uses the threshold of all ads.
MIN_PEER_GROUP_SIZE = 12
# The prior slope of Platt scaling, at which the logistic function approximates the normal CDF
PLATT_PRIOR_SLOPE = 1.7

# Tag effects

TAG_EFFECT_PRIOR_SD = 0.3
# A tag is estimated only if this many distinct creatives have it, and as many lack it.
MIN_CREATIVES_PER_TAG = 4

# ==== Scoring ====

# The history of a new ad's campaign, ad set or parent reduces its error variance to no less than
# this share, because the new ad is never identical to a past one.
MIN_LAUNCH_VARIANCE_SHARE = 0.35

# A candidate with neither a budget nor assumed impressions gets at least the exposure that yields
# this many conversions. With fewer, Poisson noise makes its prediction interval uninformative.
MIN_ASSUMED_CONVERSIONS = 12

# The bounds of a threshold task's predicted probability.
THRESHOLD_PROBABILITY_BOUNDS = (0.005, 0.995)

# ==== Decision estimators ====

# A candidate's image is an outlier if its similarity to the nearest past image is below this
# quantile of the past images' own nearest-neighbor similarities.
IMAGE_OUTLIER_QUANTILE = 0.02
# The mean number of pictures in a family of similar ones
PICTURES_PER_FAMILY = 8
