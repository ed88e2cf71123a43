"""The eyas command."""
