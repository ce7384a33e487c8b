"""Methods that decide by the training points near x."""
