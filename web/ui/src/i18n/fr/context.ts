import type english from "../en/context";

export default {
  "sources.title": "Sources de recherche",
  "import.title": "Import",
  "designs.title": "Designs",
  "agents.title": "Agents",
  "autonomy.title": "Autonomie",
  "memory.title": "Mémoire",
  "projects.title": "Projets",
  "security.title": "Événements de sécurité",

  "context.agent": "Agent",
  "context.assistant": "Assistant",
  "context.agentGone": "Agent supprimé",
  "context.agentHint": "Le premier message fixe l’agent.",
  "context.project": "Projet",
  "context.noProject": "Aucun projet",
  "context.projectHint": "Changer de projet remplace les dossiers de la conversation.",
  "context.folders": "Dossiers",
  "context.race": "Mode God",
  "context.raceHint": "Plusieurs modèles s’affrontent sur la tâche",
  "context.workspace": "Espace de travail dédié",
  "picker.agent": "Modèle de l’agent",
  "picker.agentHasNone": "Il n’en désigne aucun : le modèle par défaut répond.",
  "reply.files": "Fichiers créés dans cette réponse",
  "notice.folder_skipped.moved": "Le dossier {path} mène désormais ailleurs et a été écarté. Ajoutez-le à nouveau.",
  "notice.folder_skipped.notFound":
    "Le dossier {path} est introuvable et a été écarté. Restaurez-le, ou retirez-le sous Dossiers.",
  "notice.folder_skipped.folder_not_granted":
    "Le dossier {path} ne vous est plus accordé et a été écarté. Demandez à un admin.",
} satisfies typeof english;
