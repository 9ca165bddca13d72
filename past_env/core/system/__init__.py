"""What touches the machine and not the simulation: files, processes, the terminal, keys and users' code."""
