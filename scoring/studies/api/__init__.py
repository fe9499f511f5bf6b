"""Routes for researchers who set studies up, and for those who take part."""
