"""What experts do to the ontology: small operations, each of which the history can revert."""
