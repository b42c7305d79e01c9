"""What Game and Batch share: checks on their arguments, `reveal_safe`, and a batch's slots."""
