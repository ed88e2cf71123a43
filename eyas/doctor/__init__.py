"""What `eyas doctor` checks, and the proof of the coding CLIs' isolation."""
