"""Generated with models.json: what is known of it without reading it."""

VERSION = "2027-01-02"
PRICED_PROVIDERS = (
    "anthropic",
    "openai",
    "openrouter",
    "gemini",
    "kimi",
    "xai",
    "mistral",
    "groq",
    "together",
    "deepseek",
    "cerebras",
    "venice",
    "huggingface",
    "zai",
    "kilocode",
    "vercel-ai-gateway",
    "minimax",
    "synthetic",
    "xiaomi",
)
