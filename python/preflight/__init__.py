"""Forecast how new ads will do before any money is spent."""
