"""A traveller's interests, on arrays. Only `community`, `training` and `svm` import scikit-learn."""
