"""What a view proves: the survey, the counter, and the questions that they answer."""
