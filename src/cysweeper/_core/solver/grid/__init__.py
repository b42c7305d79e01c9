"""What a view on the square grid proves, from single numbers up to a whole count."""
