"""The classical toolbox: scikit-learn's classifiers for texts, resampling and voting."""
