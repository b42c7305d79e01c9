"""What Game and Batch share: the slots of a batch, and checks on their arguments."""
