"""Pages. They only read; their forms go to the API, apart from those that sign people in."""
