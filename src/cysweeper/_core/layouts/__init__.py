"""Making layouts and measuring them: random ones, no-guess ones, and their statistics."""
