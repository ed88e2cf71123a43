"""God Mode: several models race at one task, each in copies of the folders."""
