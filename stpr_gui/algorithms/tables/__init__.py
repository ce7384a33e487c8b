"""Models of a table of counts."""
