"""Page templates, styles and scripts, and the parts that pages share."""
