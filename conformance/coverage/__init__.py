"""Coverage: the bins that there are, and which of them a program hits."""
