"""What an operator sees of the daemon: crash reports, counts, and the export of traces."""
