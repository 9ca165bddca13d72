"""Running agents through chains, and what can be concluded from the results."""
