"""The apprentice suite: recurring jobs whose policy nobody states. Start reading at `generator`."""
