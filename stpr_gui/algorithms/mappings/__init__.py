"""Feature spaces in which any linear learner can work, and kernel PCA as a method of its own."""
