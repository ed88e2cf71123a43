"""Short ways to look at a thread."""


def texts(api, conversation):
    return [message["content"] for message in api.conversation(conversation)["messages"]]


def ids(api, conversation):
    return [message["id"] for message in api.conversation(conversation)["messages"]]


def refusal(response):
    return response.status_code, response.json()["code"]


def on(conversation, message):
    return f"/conversations/{conversation}/thread/{message}"


def undo_of(conversation, turn):
    return f"{on(conversation, turn.frames[-1]['message']['id'])}/undo"
