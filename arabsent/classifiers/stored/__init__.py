"""Fitted classifiers as plain arrays, each with the few lines that evaluate it.

scikit-learn's fitted objects are not portable between its versions. These are, since they rest on
nothing but their own arrays. Each has `of`, which reads the fitted estimators that it stands for.
"""
