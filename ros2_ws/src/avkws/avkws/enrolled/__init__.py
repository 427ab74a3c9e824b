"""Words that are taught from a few recordings."""
