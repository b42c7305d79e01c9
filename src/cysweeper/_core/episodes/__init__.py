"""What turns moves into the steps of an environment: rewards, masks and one-hot planes."""
