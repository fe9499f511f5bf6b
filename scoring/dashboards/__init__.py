"""What the dashboards show, for their pages and the API alike. It is read from published runs."""
