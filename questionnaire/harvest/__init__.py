"""From answers to the segments’ words. `run.harvest` does it all; `leaving` takes responses out again."""
