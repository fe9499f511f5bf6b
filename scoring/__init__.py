"""How good the work is."""
