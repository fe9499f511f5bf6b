"""What is labelled and what people said."""
