"""What is to be seen, as plain shapes with the theme applied. The screen and the figure files draw the same."""
