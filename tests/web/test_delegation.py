"""Child runs, through the delegation tools."""

from tests.fakes.agent import calling, rows, statuses
from tests.fakes.crew import Crew, children, specialist, tree
from tests.fakes.provider import chat_answer


def test_specialists(api, provider):
    Crew(provider, lead=[calling(specialist("a"), specialist("b", "Reviewer"))], a=[chat_answer("A!")])
    conversation = api.new_conversation()
    turn = api.turn(conversation, "lead")
    print(tree(api, conversation), children(api, conversation))
    assert statuses(turn) == ["succeeded"] * 2 and rows(turn)[0]["output"] == "A!"
    api.ok("DELETE", f"/conversations/{conversation}")
