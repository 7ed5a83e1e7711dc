"""The parameters of the data-generating process, which is log-linear in each rate.

Every tuple of numbers has one element per rate, in the order of `RATE_NAMES`.
"""

RATE_NAMES = ("ctr", "cpm", "cvr", "engagement", "retention")
BASE_RATES = (0.011, 140.0, 0.028, 0.03, 0.32)
# The additive effect on the log rates, by feature and category
FEATURE_EFFECTS: dict[str, dict[str, tuple[float, ...]]] = {
    "platform": {
        "meta": (0, 0, 0, 0, 0),
        "google": (0.25, 0.35, 0.1, -0.6, 0.08),
        "pinterest": (-0.35, -0.4, -0.15, -0.2, -0.05),
    },
    "theme": {
        "discount": (0.28, 0, -0.45, -0.1, -0.3),
        "expert": (0.08, 0.03, 0.38, 0.1, 0.22),
        "testimonial": (0.12, 0, 0.22, 0.25, 0.12),
        "educational": (-0.08, -0.03, 0.1, 0.15, 0.18),
        "emotional": (-0.05, 0, -0.25, 0.45, 0),
        "product focus": (-0.25, 0, -0.12, -0.3, -0.05),
    },
    "format": {
        "video": (0.15, 0.1, 0.05, 0.35, 0.06),
        "carousel": (0.03, 0, 0.08, 0, 0),
        "image": (-0.18, -0.1, -0.08, -0.3, -0.04),
    },
    "language": {
        "hinglish": (0.12, -0.03, 0.05, 0.1, 0),
        "hindi": (0.04, -0.12, -0.03, 0.1, 0),
        "english": (-0.1, 0.12, 0.02, -0.1, 0),
    },
    "cta": {
        "shop now": (0, 0, 0.08, 0, -0.03),
        "learn more": (0.05, 0, -0.12, 0, 0.03),
        "install now": (-0.05, 0, 0, 0, 0),
    },
    "audience": {
        "new mothers": (0.08, 0.1, 0.12, 0.1, 0.05),
        "expecting parents": (0, 0, -0.05, 0, 0.08),
        "parents of toddlers": (-0.06, -0.08, -0.05, -0.1, -0.1),
    },
}
# The linear trend of the log rates: CTR falls and CPM rises.
ANNUAL_TREND = (-0.12, 0.15, 0, 0, 0)
# The standard deviations of the random effects on the log rates, by grouping column
RANDOM_EFFECT_SDS = {
    "campaign_id": (0.12, 0.1, 0.12, 0.12, 0.05),
    "ad_set_id": (0.08, 0.06, 0.08, 0.08, 0.03),
    "ad_id": (0.15, 0.06, 0.16, 0.18, 0.06),
}
# Order values have a gamma distribution.
MEAN_ORDER_VALUE = 1150.0
ORDER_VALUE_SHAPE = 4
INSTALLS_PER_CLICK = 0.12
