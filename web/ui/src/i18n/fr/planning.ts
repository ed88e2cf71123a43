import type english from "../en/planning";

export default {
  "skills.title": "Compétences",
  "enhancer.title": "Améliorer le prompt",
  "composer.team": "Proposer une équipe (/team)",
  "composer.plan": "Planifier d’abord",
  "composer.planHint": "Planifier d’abord : aucun outil sans votre accord",
  "notice.planning": "Rédaction du plan…",
  "notice.plan_failed": "L’appel pour le plan a échoué : ce tour s’exécute sans plan.",
  "notice.plan_unreadable": "Le modèle n’a pas écrit de plan utilisable : ce tour s’exécute sans plan.",
} satisfies typeof english;
