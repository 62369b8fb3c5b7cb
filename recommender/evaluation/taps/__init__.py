"""What a tap costs, over HTTP."""
