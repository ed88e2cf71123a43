"""A plan and a skill, as a model and a person would write them."""

import json

PLAN = {
    "goal": "Rename <b>the</b> table",
    "steps": [{"title": "Write the migration", "successCriteria": "It applies cleanly"}, {"title": "Run the tests"}],
    "rollback": "Revert the commit",
}
PLANNED = f"Here it is:\n```json\n{json.dumps(PLAN)}\n```"


def skill_text(name="Deploy", pattern="deploy", body="Always tag first."):
    return f"---\nname: {name}\ndescription: Use when: shipping\ntrigger_patterns: ['{pattern}']\n---\n{body}\n"
