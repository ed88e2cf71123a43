import type english from "../en/planning";

export default {
  "skills.title": "Fähigkeiten",
  "enhancer.title": "Prompt Enhancer",
  "composer.team": "Team vorschlagen (/team)",
  "composer.plan": "Zuerst planen",
  "composer.planHint": "Zuerst planen: Kein Tool läuft vor deiner Freigabe",
  "notice.planning": "Der Plan wird geschrieben…",
  "notice.plan_failed": "Der Aufruf für den Plan ist gescheitert, daher läuft die Runde ohne Plan.",
  "notice.plan_unreadable": "Das Modell hat keinen brauchbaren Plan geschrieben, daher läuft die Runde ohne.",
} satisfies typeof english;
