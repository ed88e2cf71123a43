from types import SimpleNamespace

import pytest


def id_of(client):
    return client.ok("GET", "/auth/me")["user"]["id"]


@pytest.fixture
def shop(api, daemon):
    """The owner's project with Ada in it, and a conversation that the owner has started there."""
    ada = daemon.add_user("ada", "user")
    project = api.ok("POST", "/projects", {"name": "Shop", "members": [id_of(ada)]})["id"]
    card = api.new_conversation(projectId=project, title="Checkout")
    return SimpleNamespace(ada=ada, id=project, path=f"/projects/{project}", card=card, one=f"/conversations/{card}")
