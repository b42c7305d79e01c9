"""Records that can say themselves in English."""
