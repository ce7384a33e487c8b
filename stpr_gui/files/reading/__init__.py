"""Any file of points becomes a `Table`, from which the axes and the class are then chosen."""
