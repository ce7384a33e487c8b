"""What every method is made of: parameters, data, models, marks and steps."""
