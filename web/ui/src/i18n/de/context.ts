import type english from "../en/context";

export default {
  "sources.title": "Suchquellen",
  "import.title": "Import",
  "designs.title": "Designs",
  "agents.title": "Agenten",
  "autonomy.title": "Autonomie",
  "memory.title": "Gedächtnis",
  "projects.title": "Projekte",
  "security.title": "Sicherheitsereignisse",

  "context.agent": "Agent",
  "context.assistant": "Assistent",
  "context.agentGone": "Gelöschter Agent",
  "context.agentHint": "Mit der ersten Nachricht steht der Agent fest.",
  "context.project": "Projekt",
  "context.noProject": "Kein Projekt",
  "context.projectHint": "Ein anderes Projekt ersetzt die Ordner des Gesprächs.",
  "context.folders": "Ordner",
  "context.race": "God-Modus",
  "context.raceHint": "Mehrere Modelle treten gegeneinander an",
  "context.workspace": "Eigener Arbeitsbereich",
  "picker.agent": "Standard des Agenten",
  "picker.agentHasNone": "Er nennt kein Modell, also antwortet das Standardmodell.",
  "reply.files": "In dieser Antwort erstellte Dateien",
  "notice.folder_skipped.moved": "Der Ordner {path} führt jetzt woandershin und blieb außen vor. Füge ihn neu hinzu.",
  "notice.folder_skipped.notFound":
    "Der Ordner {path} fehlt und blieb außen vor. Stell ihn wieder her oder entferne ihn unter Ordner.",
  "notice.folder_skipped.folder_not_granted":
    "Der Ordner {path} ist nicht mehr für dich freigegeben und blieb außen vor. Frag einen Admin.",
} satisfies typeof english;
