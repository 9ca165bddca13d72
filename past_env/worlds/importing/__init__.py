"""Real mail, calendars, contacts and text files as a world file."""
