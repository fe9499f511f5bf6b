"""Where experts look at disputed units, and where gold is pinned."""
