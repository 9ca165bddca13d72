"""What both the family `negotiate` and the agents that play it know: the week's terms, their wording, and a solver."""
