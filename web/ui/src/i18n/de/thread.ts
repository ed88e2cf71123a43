export default {
  "branch.edit": "Nachricht bearbeiten",
  "branch.editHint": "Das Original bleibt mit seinen Antworten erhalten.",
  "branch.send": "Als neue Fassung senden",
  "branch.sendMasked": "Mit Platzhaltern senden",
  "branch.regenerate": "Neu erzeugen",
  "branch.regenerateWith": "Mit anderem Modell neu erzeugen",
  "branch.answer": "Antwort holen",
  "branch.fork": "Von hier abzweigen",
  "branch.forkTitle": "{title} (Abzweig)",
  "branch.forked": "Du bist jetzt in einer Kopie. Das Original bleibt unverändert.",
  "branch.version": "Fassung {at} von {of}",
  "branch.previous": "Vorige Fassung",
  "branch.next": "Nächste Fassung",
  "queue.steer": "Jetzt lenken",
  "queue.steering": "Geht beim nächsten Schritt an das Modell oder wenn es fertig ist",
  "queue.remove": "Entfernen",
  "undo.action": "Änderungen zurücknehmen",
  "undo.wasUndone": "Änderungen zurückgenommen",
  "undo.all": "Zurücknehmen",
  "undo.rest": "Die übrigen zurücknehmen",
  "undo.done": "Die Dateien sind wie zuvor. Das Modell erfährt es mit deiner nächsten Nachricht.",
  "undo.none":
    "Zu dieser Antwort ist hier keine Änderung verzeichnet. Bei einem Abzweig nimm sie im ursprünglichen Gespräch zurück.",
  "undo.restore": "Wird wiederhergestellt",
  "undo.remove": "Wird gelöscht",
  "undo.conflicts":
    "Die markierten Dateien bleiben, wie sie sind. Hat eine spätere Antwort eine davon geändert, nimm zuerst diese zurück; sonst hilft der Diff in der Antwort.",
  "undo.limits":
    "Das betrifft, was die Datei-Tools geschrieben haben, auch für Spezialisten. Was Shell-Befehle oder MCP-Server geändert haben, wird nicht zurückgenommen.",
  "undoState.undone": "Zurückgenommen",
  "undoState.changed": "Seither geändert",
  "undoState.unfinished": "Die Änderung brach ab",
  "undoState.not_kept": "Keine Kopie vorhanden",
  "undoState.out_of_reach": "Außerhalb der Ordner",
  "undoState.read_only": "Schreibgeschützt",
  "export.markdown": "Der angezeigte Zweig, zum Lesen oder Weitergeben.",
  "export.json": "Alle Zweige, mit Gedankengang, Verbrauch und Kosten.",
  "export.limits":
    "Beide enthalten Tool-Ausgaben, und kein Wert ist maskiert. Anhänge werden genannt, nicht beigelegt.",
  "reason.not_started": "Die Antwort endete, bevor dieser Aufruf begann.",
  "notice.withdrawn": "Die Nachricht wurde entfernt, während sie wartete.",
  "error.fork_of_child":
    "Von einem Untergespräch lässt sich nicht abzweigen. Zweige von dem Gespräch ab, das es gestartet hat.",
  "error.not_waiting": "Diese Nachricht wird schon beantwortet. Stoppe die Antwort und bearbeite dann die Nachricht.",
  "error.approval_off_branch":
    "Das wurde in einem anderen Zweig des Gesprächs gefragt. Wechsle zu dieser Fassung oder lehne ab.",
  "error.undo_conflict":
    "Nichts wurde zurückgenommen, denn diese Dateien lassen sich nicht wiederherstellen: {names}. Du kannst die übrigen zurücknehmen.",
  "error.undo_failed":
    "{path} ließ sich nicht wiederherstellen, daher wurde nichts zurückgenommen. Prüfe Datei und Datenträger und versuche es erneut.",
  "error.nothing_to_undo": "Diese Antwort hat keine Dateiänderungen mehr, die sich zurücknehmen ließen.",
  "thread.queued": "Wartet, bis die laufende Antwort endet",
};
