"""What follows from measurements: matching, statistics, verdicts and caveats."""
