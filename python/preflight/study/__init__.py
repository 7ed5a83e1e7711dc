"""Replications of Jindal et al. (a hybrid stack) and Fang (a click stack). See docs/papers.md."""
