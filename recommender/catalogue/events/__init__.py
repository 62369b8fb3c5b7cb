"""Events are places with dates. See docs/events.md."""
