"""The nightly check: it scores, judges, stores and fits."""
