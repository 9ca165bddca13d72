"""Steps a state by one call, checks permissions, and fires the events that are due."""
