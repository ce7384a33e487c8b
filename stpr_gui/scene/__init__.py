"""What the user made, the edits to it, and what the learners make of it."""
