"""The routes under /api/v1, one module per area. An area is imported by the first request that needs it."""

# By module, how its paths begin: the first part, or the first and the third.
AREAS = {
    "accounts": ("api-keys", "auth", "setup", "users"),
    "admin": ("admin",),
    "agents": ("agents", "tools"),
    "autonomy": ("autonomy", "security"),
    "bridge": ("internal",),
    "cards": ("conversations/*/cards",),
    "clis": ("model",),
    "coach": ("prompt-enhancer",),
    "conversations": ("conversations", "projects/*/conversations"),
    "home_threads": ("home-threads", "agents/*/home-thread"),
    "mcp": ("mcp", "conversations/*/questions"),
    "mcp_server": ("mcp",),
    "memory": ("memory",),
    "meta": ("health", "openapi.json"),
    "privacy": ("privacy",),
    "projects": ("people", "projects", "project-types"),
    "providers": ("model", "secrets"),
    "raw": ("model",),
    "routing": ("model", "routing"),
    "runs": ("conversations/*/children", "conversations/*/run-tree"),
    "search": ("search", "conversations/*/excerpts"),
    "sign_in": ("model",),
    "thread": ("conversations/*/thread", "conversations/*/fork", "conversations/*/export"),
    "skills": ("skills", "conversations/*/skills"),
}
