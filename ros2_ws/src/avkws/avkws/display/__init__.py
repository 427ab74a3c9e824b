"""Shows what the spotter hears, sees and decides."""
