import type english from "../en/cliCodes";

export default {
  "error.isolation_violation":
    "{provider} a été arrêté, car son isolation n’a pas pu être confirmée. Contrôles en échec : {checks}.",
  "error.cli_exited": "La CLI s’est arrêtée en pleine réponse. Reprenez pour continuer.",
  "error.cli_incomplete": "La CLI a terminé sa réponse trop tôt. Reprenez pour continuer.",
  "error.cli_model_not_offered": "La CLI ne propose pas ce modèle. Choisissez-en un autre ou actualisez ses modèles.",
  "error.cli_not_installed": "Cette CLI n’est pas installée sur le serveur.",
  "error.cli_not_started": "La CLI n’a pas pu démarrer. Les détails en donnent la raison.",
  "error.cli_override_invalid":
    "Le chemin défini pour cette CLI ne désigne aucun programme. Corrigez-le ou retirez-le.",
  "error.cli_protocol": "La réponse de la CLI est illisible. Réessayez et vérifiez sa version.",
  "error.cli_restart": "La CLI a de nouveaux plugins, désormais désactivés. Réessayez.",
  "error.cli_sandbox_required": "La CLI n’a pas été lancée : un bac à sable est exigé, et ce serveur n’en a pas.",
  "error.cli_start_timeout": "La CLI a mis trop de temps à démarrer. Réessayez.",
  "error.cli_too_old": "Cette version de la CLI est trop ancienne pour EYAS. Mettez-la à jour.",
  "notice.cli_compacted": "La CLI a raccourci son contexte pour l’adapter au modèle.",
  "notice.cli_no_sandbox":
    "{provider} s’exécute sans bac à sable sur ce serveur. EYAS contrôle toujours chaque appel d’outil.",
  "reply.realModel": "Le fournisseur indique avoir utilisé {model}.",
  "signIn.askAdmin": "Un propriétaire ou un administrateur peut la connecter.",
  "signIn.banner": "{name} a besoin d’une connexion pour EYAS.",
  "signIn.go": "Se connecter",
  "cliCheck.approval_lock": "Demande avant chaque outil",
  "cliCheck.check_failed": "Rapport de ce qui est chargé",
  "cliCheck.hooks": "Hooks",
  "cliCheck.imports": "Réglages importés",
  "cliCheck.instructions": "Compétences et instructions",
  "cliCheck.leader": "Processus d’arrière-plan partagé",
  "cliCheck.mcp_servers": "Serveurs MCP",
  "cliCheck.own_memory": "Mémoire propre de la CLI",
  "cliCheck.plugins": "Plugins",
  "cliCheck.tools": "Liste des outils",
  "cliCheck.trusted_folder": "Confiance accordée au dossier",
  "cliCheck.unasked_tool": "Outil exécuté sans approbation",
  "cliCheck.working_folder": "Dossier de travail",
} satisfies typeof english;
