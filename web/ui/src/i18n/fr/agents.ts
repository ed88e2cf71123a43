import type english from "../en/agents";

export default {
  "agents.add": "Nouvel agent",
  "agents.empty": "Aucun agent. Créez-en un, par exemple un relecteur qui ne peut que lire.",
  "agents.emptyForUsers": "Aucun agent. Un propriétaire ou un admin peut en créer.",
  "agents.deleteText": "Ses conversations restent, avec la mémoire pour seuls outils.",
  "agents.prompt": "Prompt",
  "agents.promptExample": "À quoi il sert, et comment il doit travailler.",
  "agents.maxTurns": "Tours max.",
  "agents.maxTurnsHint": "Combien de fois une réponse peut appeler le modèle.",
  "agents.turnCount": "Tours max. : {count}",
  "agents.toolCount": "Outils : {count}",
  "agents.allTools": "Tous les outils",
  "agents.someTools": "Sélection",
  "agents.toolsHint":
    "La mémoire fait partie de toute liste. Chaque appel reste contrôlé, et ceux à qui cet agent délègue n’ont aucun outil de plus.",
  "category.delegation": "Délégation",
  "category.files": "Fichiers",
  "category.shell": "Shell",
  "category.web": "Web",
  "category.mcp": "MCP",
  "category.memory": "Mémoire",
  "error.invalid_request.tools": "Un outil de la liste n’existe plus. Refaites la sélection.",

  "projects.yours": "Vos projets",
  "projects.hint": "Un projet fournit dossiers et agent à ses conversations, et a ses propres notes.",
  "projects.add": "Nouveau projet",
  "projects.begin": "Nouvelle conversation dans {name}",
  "projects.empty": "Aucun projet. Créez-en un pour un dossier où vous travaillez souvent.",
  "projects.deleteText": "Ses notes sont supprimées avec lui. Les fichiers de ses dossiers restent.",
  "projects.foldersHint": "Les nouvelles conversations les reprennent. Les autres gardent les leurs.",
  "projects.noFolders": "Aucun dossier",
  "projects.noFoldersHint": "Aucun pour l’instant : chaque conversation a son propre espace de travail.",

  "folders.hint":
    "Le modèle ne travaille que dans ces dossiers du serveur. Les commandes partent du dossier principal.",
  "folders.checkedLater": "Ils sont vérifiés à l’envoi du premier message.",
  "folders.workspaceHint":
    "Utilisé tant qu’il n’y a pas d’autre dossier. Les fichiers qui y sont écrits sont proposés au téléchargement.",
  "folders.primary": "Principal",
  "folders.path": "Chemin",
  "folders.name": "Nom du dossier",
  "folders.optional": "Facultatif",
  "folders.up": "Monter {name}",
  "folders.down": "Descendre {name}",
  "folders.remove": "Retirer {name}",
  "folders.granted": "Vous pouvez choisir des dossiers dans : {paths}",
  "folders.noneGranted":
    "Aucun dossier ne vous est accordé. Un propriétaire ou un admin peut le faire dans les paramètres.",
  "grants.title": "Dossiers accordés",
  "grants.count": "Dossiers accordés : {count}",
  "grants.hint":
    "Les conversations de cet utilisateur peuvent lire et écrire dans ces dossiers et leurs sous-dossiers.",
  "grants.empty": "Aucun pour l’instant : ses conversations restent dans leur espace de travail.",

  "search.hint": "Le service qu’interroge web_search. Il voit ce que les modèles recherchent.",
  "search.service": "Service",
  "search.saved": "La recherche web est enregistrée.",
  "search.withoutKey":
    "Brave exige sa clé : avec Brave, la recherche web est donc désactivée. SearXNG est interrogé sans clé.",
  "searchHint.off": "Les modèles n’ont pas de recherche web. Choisissez un service pour la leur offrir.",
  "searchHint.searxng": "Votre propre instance. Ses réglages doivent inclure json dans search.formats.",
  "searchHint.brave": "L’API de recherche de Brave, avec une clé de votre compte.",
  "error.invalid_request.url": "Saisissez une adresse en http:// ou https://, sans identifiants ni paramètres.",
} satisfies typeof english;
