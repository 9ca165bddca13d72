"""How a chain is built: its cast, background, chores and sessions."""
