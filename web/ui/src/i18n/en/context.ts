// What the first load says of agents, projects and folders.
export default {
  "sources.title": "Search sources",
  "import.title": "Import",
  "designs.title": "Designs",
  "agents.title": "Agents",
  "autonomy.title": "Autonomy",
  "memory.title": "Memory",
  "projects.title": "Projects",
  "security.title": "Security events",

  "context.agent": "Agent",
  "context.assistant": "Assistant",
  "context.agentGone": "Deleted agent",
  "context.agentHint": "The first message fixes the agent.",
  "context.project": "Project",
  "context.noProject": "No project",
  "context.projectHint": "Changing the project replaces the conversation’s folders.",
  "context.folders": "Folders",
  "context.race": "God Mode",
  "context.raceHint": "Several models race on the task",
  "context.workspace": "Own workspace",
  "picker.agent": "Agent’s default",
  "picker.agentHasNone": "It names no model, so the default one answers.",
  "reply.files": "Files made in this answer",
  "notice.folder_skipped.moved": "The folder {path} now leads to another place, and was left out. Add it again.",
  "notice.folder_skipped.notFound":
    "The folder {path} is missing, and was left out. Restore it, or remove it under Folders.",
  "notice.folder_skipped.folder_not_granted":
    "The folder {path} is no longer granted to you, and was left out. Ask an admin.",
};
