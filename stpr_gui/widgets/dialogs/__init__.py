"""Windows that appear only when asked for."""
