export default {
  "notice.race": "Les modèles sont en course. L’onglet God montre où ils en sont.",
  "error.race_no_finisher": "Aucun modèle n’a terminé. L’onglet God dit pourquoi.",
  "error.race_capped": "Le plafond a été atteint avant qu’un modèle ne termine. Relevez-le.",
  "error.race_too_large": "Un dossier est trop gros pour être copié. Choisissez-en un plus restreint.",
  "error.race_copy_failed": "Les copies n’ont pu être créées ou lues. Vérifiez le disque.",
  "binding.race": "Il participait à une course.",
};
