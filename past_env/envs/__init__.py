"""The Gymnasium environments, their spaces, and the functions that reach into them."""
