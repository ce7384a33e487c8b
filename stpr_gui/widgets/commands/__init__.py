"""What the menus do, and the one table that lists it."""
