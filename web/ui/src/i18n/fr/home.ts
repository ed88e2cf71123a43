export default {
  "board.title": "Tableau",
  "home.waiting": "À traiter",
  "home.recent": "Conversations récentes",
  "home.due": "Échéance : {day}",
  "routines.title": "Routines",
  "run.background": "Exécution en arrière-plan",
  "thread.formerMember": "Ancien membre",
  "error.not_yours_to_delete":
    "Seuls son créateur et le propriétaire du projet peuvent la supprimer. Archivez-la plutôt.",
};
