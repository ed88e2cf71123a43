"""Who does the work: the actor runtime, and one module per kind of actor."""
