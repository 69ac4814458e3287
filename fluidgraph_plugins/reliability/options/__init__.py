"""Several scenarios of one study side by side, whether just run or saved."""
