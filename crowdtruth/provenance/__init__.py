"""Where everything came from: as pages, and as W3C PROV."""
