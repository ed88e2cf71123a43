"""What a name alone says about a file or a folder."""

import re
import unicodedata

# Other programs execute or obey these, at any depth. In lower case, as `fold` gives them.
GUARDED_NAMES = frozenset(
    {
        *(".git", ".gitconfig", ".gitmodules", ".githooks", ".husky", ".hg", ".pre-commit-config.yaml"),
        *("lefthook.yml", ".lefthook.yml", ".github", ".gitlab-ci.yml", ".circleci"),
        *(".vscode", ".idea", ".zed", ".devcontainer", ".devcontainer.json", ".exrc", ".nvim.lua", ".dir-locals.el"),
        *(".envrc", ".direnv", ".mise.toml", "mise.toml", ".npmrc", ".yarnrc", ".yarnrc.yml", ".pnpmfile.cjs"),
        *(".bashrc", ".bash_profile", ".profile", ".zshrc", ".zshenv", ".zprofile", ".gdbinit", ".lldbinit", ".cargo"),
        *(".mcp.json", ".claude", ".grok", ".codex", ".gemini", ".cursor", ".kimi", ".kimi-code", ".agents"),
        *(".opencode", "opencode.json", "opencode.jsonc", ".windsurf", ".cursorrules", ".windsurfrules"),
        *("claude.md", "claude.local.md", "agents.md", "gemini.md"),
    }
)
CREDENTIAL_NAMES = frozenset(
    {
        *(".ssh", ".aws", ".azure", ".gnupg", ".kube", ".password-store"),
        *(".netrc", ".git-credentials", ".pgpass", ".pypirc", ".vault-token", "master.key"),
    }
)
# A folder `memory` in one of these is that tool's store, wherever it lies.
TOOL_FOLDERS = frozenset(
    {".claude", ".grok", ".codex", ".gemini", ".cursor", ".codeium", ".kimi", ".kimi-code", ".agents", ".copilot"}
    | {".opencode"}
)
VAULT_MARK = ".obsidian"
VAULT_NAMES = frozenset({VAULT_MARK, "ai-memory"})
VIRTUALENV_MARK = "pyvenv.cfg"
# Package managers fill these with hard links into their caches.
PACKAGE_FOLDERS = frozenset({"node_modules", "site-packages"})
VERSION_CONTROL = frozenset({".git", ".hg", ".svn", ".jj"})
CACHES = frozenset({"__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".cache", ".tox", ".nox"})

_TEMPLATE_WORDS = frozenset({"example", "sample", "template", "dist"})
# HFS+ leaves these out when it compares names.
_IGNORABLE = re.compile("[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]")


def fold(path: str) -> str:
    """The same for all spellings that some file system takes for one name."""
    if path.isascii():
        return path.lower()
    return unicodedata.normalize("NFC", _IGNORABLE.sub("", path).casefold())


def is_env_name(folded: str) -> bool:
    """`.env`, `.env.local` and `prod.env`, but not `.env.example`."""
    return (folded.endswith(".env") or folded.startswith(".env.")) and _TEMPLATE_WORDS.isdisjoint(folded.split("."))


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")
