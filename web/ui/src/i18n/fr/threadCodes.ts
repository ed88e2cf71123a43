export default {
  "composer.steer": "Réorienter : transmettre au modèle avant sa prochaine étape (Ctrl+Entrée)",
  "export.action": "Exporter",
  "notice.child_edited": "Un spécialiste a modifié des fichiers.",
  "notice.steered": "Suspendu ici pour prendre en compte votre message suivant.",
  "error.key_used": "Ce message a déjà été envoyé, puis retiré. Renvoyez-le.",
};
