"""Studies of a learner: rounds of training, and an honest look at every version of it."""
