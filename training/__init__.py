"""Code that trains the weights which the learned stages load."""
