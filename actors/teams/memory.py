"""What the tool `team_memory` does."""

from actors import placeholders
from actors.scene import Scene
from eyas.record import new_id, timestamp
from eyas.store import teams as table
from eyas.store.storage import Db
from eyas.teams.memory import MAX_ENTRY, TeamEntry, as_text, has_room
from eyas.teams.roster import EntryCategory
from eyas.tools.tool import Output, ToolError


async def on_call(scene: Scene, category: EntryCategory | None, text: str) -> Output:
    context, own = scene.context, scene.conversation
    assert own.parent_id and own.lineage and own.lineage.membership, "it is offered only to a member"
    lead_id, member = own.parent_id, own.lineage.membership
    if not text.strip():
        entries = await context.store.read(lambda db: table.entries(db, lead_id, member.team_id))
        return Output(as_text([one for one in entries if category in (None, one.category)]))
    if len(text) > MAX_ENTRY:
        raise ToolError(f"An entry holds {MAX_ENTRY:,} characters. Shorten it, and put the rest in your answer.")
    entry = TeamEntry(
        id=new_id(),
        team_id=member.team_id,
        conversation_id=lead_id,
        member=member.number,
        author=member.name,
        category=category or "finding",
        # A placeholder means something else to each member.
        text=await placeholders.restore(context, own.id, text.strip()),
        created_at=timestamp(),
    )

    def job(db: Db) -> None:
        entries = table.entries(db, lead_id, member.team_id)
        if any((one.member, one.category, one.text) == (entry.member, entry.category, entry.text) for one in entries):
            return
        if not has_room(entries, entry.member):
            raise ToolError("The team's memory has no room for more from you. Put it in your answer.")
        table.add(db, entry)

    await context.store.write(job)
    return Output("Noted.")
