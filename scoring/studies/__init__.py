"""Studies, and the coaching that a study or any job may require."""
