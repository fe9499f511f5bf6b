"""Labels on curves that come from a file: our own exports, TRAINSET and Label Studio."""
