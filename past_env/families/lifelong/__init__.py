"""One user and one bounded store, over a long stream of sessions in which the families are interleaved."""
