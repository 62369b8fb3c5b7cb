"""Reading calendars and tables of events into plain records."""
