"""The default classifier, the classical ones, resampling and voting."""
