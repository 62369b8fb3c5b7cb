"""Interests, on arrays. Only `community`, `tastes`, `training` and `svm` import scikit-learn."""
