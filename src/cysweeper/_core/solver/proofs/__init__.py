"""Finding a short proof of what a view decides."""
