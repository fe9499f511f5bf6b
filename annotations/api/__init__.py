"""The REST API, under /api/v1/. The pages send their forms here too."""
