"""The counter's owner for positions in general form."""
