"""Why an agent improved: what its store shows, and what happens when the store is changed."""
