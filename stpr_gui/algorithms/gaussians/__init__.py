"""Methods that describe classes by normal distributions."""
