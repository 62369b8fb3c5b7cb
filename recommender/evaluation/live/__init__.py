"""Reports on live studies and user tests. Web workers load them, so only `picking` may need scikit-learn."""
