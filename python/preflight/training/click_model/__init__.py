"""The click model, which predicts the probability that one impression is clicked."""
