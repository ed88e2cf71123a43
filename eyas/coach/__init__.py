"""The prompt enhancer, and the same coach for the prompts of agents and projects."""
