"""Linear rules learned from Gaussians: Anderson's task and its solvers."""
