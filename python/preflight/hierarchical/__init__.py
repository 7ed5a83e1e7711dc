"""A hierarchical negative binomial model of each ad's events, with the stack as its offset.

For ad `a` in period `t`:

    events[a, t] ~ NegativeBinomial(mean[a, t], dispersion)

    log mean[a, t] = log exposure[a, t]
                     + stack[a]                        the stack's log rate, a fixed offset
                     + trend[segment[a], t]            shared by an account's ads on one network
                     + sum(u[k, level[k, a]] for k)    random effects
                     + launch * launch_fraction[a, t]  the ad's first week
                     + sum(slope[s] * funnel[s, a] for s)

    u[k, level] ~ Normal(0, sd[k] ** 2)

`k` is the segment, campaign, ad set, creative, ad, or a word of their names. `funnel[s, a]` is the
ad's effect in the same model of an earlier funnel step, such as clicks per unit of spend.

`fit.fit_hierarchical_model` is the entry point. It runs these steps:

1. `time_decay` weights each period's log likelihood by its age.
2. `mixed_model` finds the posterior mode with `regression`, and each `sd[k]` by empirical Bayes.
   Here the trend is a free effect for each segment and age bin.
3. `account_trend` refits the trend by day as a Gaussian process, and forecasts next week's.
4. `effect_tables` converts the effects to the lookup tables that scoring reads.

`outages` and `reporting_lag` identify conversions that are missing from the input.
"""
