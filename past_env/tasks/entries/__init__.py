"""Records and sessions given as plain keys and values, by a world file or by a family, and how they are checked."""
