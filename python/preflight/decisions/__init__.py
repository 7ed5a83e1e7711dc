"""Estimators for the decision models that SQL cannot express."""
