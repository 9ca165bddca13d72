"""Planning problems as plain data: their constraints, their costs and their optimum. Tasks and agents both use them."""
