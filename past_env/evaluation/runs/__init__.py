"""A run of the benchmark: playing its chains, recording them, and checking a record by playing it again."""
