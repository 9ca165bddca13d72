"""The text of `schedule` and `itinerary`, and how to read it back. Their sentences are in `grammar/plans/`."""
