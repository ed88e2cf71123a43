"""All SQL. Each function takes a connection and runs in a store thread."""
