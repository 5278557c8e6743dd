"""From vectors to sub-events, events and themes."""
