export default {
  "skills.title": "Skills",
  "enhancer.title": "Prompt enhancer",
  "composer.team": "Propose a team (/team)",
  "composer.plan": "Plan first",
  "composer.planHint": "Plan first: no tool runs until you approve",
  "notice.planning": "Writing a plan…",
  "notice.plan_failed": "The plan call failed, so this turn runs without a plan.",
  "notice.plan_unreadable": "The model wrote no usable plan, so this turn runs without one.",
};
