"""Steps a state by one call, makes events happen, and grades what the agent did."""
