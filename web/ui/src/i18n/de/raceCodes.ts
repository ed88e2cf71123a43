export default {
  "notice.race": "Die Modelle treten an. Den Stand zeigt der Tab God.",
  "error.race_no_finisher": "Kein Modell wurde fertig. Den Grund nennt der Tab God.",
  "error.race_capped": "Die Kostenobergrenze war erreicht, bevor ein Modell fertig war. Hebe sie an.",
  "error.race_too_large": "Ein Ordner ist zum Kopieren zu groß. Wähle einen engeren.",
  "error.race_copy_failed": "Die Kopien ließen sich nicht anlegen oder lesen. Prüfe den Datenträger.",
  "binding.race": "Es war Teil eines Rennens.",
};
