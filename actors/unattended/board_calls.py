"""What the board tools do. They reach only the caller's own board, so all who read the answer may see its cards."""

from itertools import islice

from msgspec.structs import replace

from actors import board, conversations, rail
from actors.scene import Scene, as_tool_errors
from actors.staying_local import holds_local_work, stays_local
from actors.unattended.passing import call_key, unmasked
from actors.unattended.starting import enter_stage
from eyas.board.query import BoardQuery
from eyas.board.stages import Stage
from eyas.conversations import changes, records
from eyas.conversations.views import message_view
from eyas.privacy.clipping import clipped
from eyas.store import board as boards
from eyas.store import chronicle, runs
from eyas.store import conversations as table
from eyas.store.storage import Db
from eyas.text import one_line
from eyas.tools.tool import Output, ToolDenied, ToolError

CARDS_LISTED = 30
MESSAGES_READ = 12
MESSAGE_LENGTH = 4000


async def listing(scene: Scene, query: str) -> Output:
    """A title is a card's text too, and so is whether a search finds it."""
    context, project_id, is_local = scene.context, scene.conversation.project_id, stays_local(scene)
    wanted = BoardQuery(project_id=project_id, q=await unmasked(scene, query) if query.strip() else "")
    stages = context.projects.value.stages(project_id)

    def first_readable(db: Db, ids: list[str]) -> list[records.Conversation]:
        cards = filter(None, (table.get(db, one) for one in ids))
        readable = (one for one in cards if not _is_internal(scene, one) and (is_local or _is_open(db, scene, one)))
        return list(islice(readable, CARDS_LISTED + 1))

    def job(db: Db) -> dict[str, list[records.Conversation]]:
        return {key: first_readable(db, ids) for key, ids in boards.columns(db, scene.user.id, wanted, stages).items()}

    columns, lines = await context.store.read(job), []
    for stage in stages:
        cards, agent = columns[stage.id], context.directory.agents.get(stage.agent_id or "")
        count = f"over {CARDS_LISTED}" if len(cards) > CARDS_LISTED else len(cards)
        lines.append(f"{stage.name} ({count} cards{f', starts {agent.name}' if agent else ''})")
        for card in map(context.summary, cards[:CARDS_LISTED]):
            facts = [card.status, card.priority, card.due_date, "this one" if card.id == scene.conversation.id else ""]
            lines.append(f"- {card.id} {card.title} [{', '.join(filter(None, facts))}]")
    return Output("\n".join(lines if is_local else [*lines, "Cards on local models, if any, are left out."]))


async def read(scene: Scene, card_id: str) -> Output:
    context, card = scene.context, await _card(scene, card_id)
    if _is_internal(scene, card):
        raise ToolDenied("card_is_internal", "That card may draw on personal notes, which this conversation may not.")
    thread = await context.store.read(lambda db: table.thread(db, card.head_id, MESSAGES_READ))
    said = [f"{one.role}: {clipped(message_view(one).content, MESSAGE_LENGTH)}" for one in thread]
    stage = context.projects.value.stage(card)
    return Output("\n\n".join([f"{card.title} (in {stage.name})", *said]))


async def create(scene: Scene, title: str, stage_name: str) -> Output:
    context, project_id = scene.context, scene.conversation.project_id
    known, title = context.projects.value, one_line(await unmasked(scene, title))[:500]
    stage = _stage(scene, stage_name) if stage_name else known.stages(project_id)[0]
    wanted = changes.NewConversation(title=title, project_id=project_id, stage_id=stage.id)
    if context.is_local(model := scene.model):
        wanted = replace(wanted, provider_id=model.provider_id, model_id=model.model_id)
    with as_tool_errors():
        project = known.starting_from(scene.user.id, project_id)
        card = changes.create(scene.user.id, wanted, changes.Looked(project, projects=known), context.directory)
        card = replace(card, id=call_key(scene, "card", title))

        def job(db: Db) -> bool:
            if is_new := table.get(db, card.id) is None:
                table.insert(db, card)
            return is_new

        if not await context.store.write(job):
            return Output(f"You have added that card already.\nConversation: {card.id}")
        context.announce_change(card)
        if stage.agent_id:
            await conversations.ask(context, scene.user.id, card.id, lambda actor: enter_stage(actor, stage, scene))
    return Output(f"Added to {stage.name}.{await _consequence(scene, card.id, stage)}\nConversation: {card.id}")


async def move(scene: Scene, card_id: str, stage_name: str) -> Output:
    card, stage = await _card(scene, card_id), _stage(scene, stage_name)
    if stage == scene.context.projects.value.stage(card):
        return Output(f"It is in {stage.name} already.")
    with as_tool_errors():
        await board.move_card(scene.context, scene.user.id, card.id, stage.id, by=scene)
    return Output(f"It is in {stage.name}.{await _consequence(scene, card.id, stage)}")


async def note(scene: Scene, card_id: str, text: str) -> Output:
    context, card = scene.context, await _card(scene, card_id)
    agent = context.directory.agents.get(scene.conversation.agent_id or "")
    signed = f"{agent.name if agent else 'EYAS'}: {(await unmasked(scene, text))[:10_000]}"
    earlier = await context.store.read(lambda db: chronicle.latest(db, card.id, "note", 100))
    if not any(one.text == signed and one.at >= scene.question.created_at for one in earlier):
        with as_tool_errors():
            await rail.add_note(context, scene.user.id, card.id, signed)
    return Output("Noted.")


async def _card(scene: Scene, card_id: str) -> records.Conversation:
    wanted = card_id.strip() or scene.conversation.id
    card = await scene.context.store.read(lambda db: table.seen_by(db, scene.user.id, wanted))
    if card is None or card.parent_id or card.project_id != scene.conversation.project_id:
        raise ToolError("This board has no card with that id. board_list gives the ids.")
    if not (stays_local(scene) or await scene.context.store.read(lambda db: _is_open(db, scene, card))):
        raise ToolDenied("card_is_local", "That card is on a local model, and this conversation reaches a remote one.")
    return card


def _is_open(db: Db, scene: Scene, card: records.Conversation) -> bool:
    """To a turn that reaches a remote model."""
    return card.id == scene.conversation.id or not holds_local_work(db, scene.context, card)


def _is_internal(scene: Scene, card: records.Conversation) -> bool:
    withholds = scene.context.withholds_memory
    return card.id != scene.conversation.id and withholds(scene.conversation) and not withholds(card)


def _stage(scene: Scene, name: str) -> Stage:
    stages, wanted = scene.context.projects.value.stages(scene.conversation.project_id), one_line(name).casefold()
    if stage := next((one for one in stages if wanted in (one.name.casefold(), one.id)), None):
        return stage
    raise ToolError(f"There is no such stage. There are: {', '.join(one.name for one in stages)}.")


async def _consequence(scene: Scene, card_id: str, stage: Stage) -> str:
    run = await scene.context.store.read(lambda db: runs.latest_in(db, card_id))
    if run is None or run.stage_id != stage.id:
        return ""
    if run.code:
        return f" The stage's colleague does not start ({run.code}). Tell the user."
    return " The stage's colleague takes it up."
