"""The traveller's side of ontour: one Django app, with a package per feature."""
