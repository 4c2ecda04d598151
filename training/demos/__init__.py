"""Small runs that show, on two CPU cores, that each trainer learns."""
