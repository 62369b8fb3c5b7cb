"""The task and domain ontology behind the preference segments."""
