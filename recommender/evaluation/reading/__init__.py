"""How well, and how fast, the starter ontology reads text."""
