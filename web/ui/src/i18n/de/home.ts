export default {
  "board.title": "Board",
  "home.waiting": "Wartet auf dich",
  "home.recent": "Letzte Gespräche",
  "home.due": "Fällig: {day}",
  "routines.title": "Routinen",
  "run.background": "Hintergrundlauf",
  "thread.formerMember": "Früheres Mitglied",
  "error.not_yours_to_delete":
    "Löschen kann es nur, wer es begonnen hat oder wem das Projekt gehört. Archiviere es stattdessen.",
};
