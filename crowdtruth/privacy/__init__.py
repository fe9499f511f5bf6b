"""Personal data, and deleting projects. It stands this high because it must know every table."""
