"""Next-token training for the learned Planner."""
