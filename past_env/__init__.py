"""A Gymnasium environment for agents that learn from experience."""
