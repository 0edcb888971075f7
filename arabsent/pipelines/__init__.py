"""Building a Pipeline from names, and saving and loading estimators."""
