import type english from "../en/routing";

export default {
  "effort.least": "so wenig wie möglich",
  "effort.adjusted": "Das neue Modell bietet „{from}“ nicht an, daher steht der Aufwand jetzt auf „{to}“.",

  "routing.title": "Routing-Stufen",
  "routing.tiers": "Stufen",
  "routing.tiersHint":
    "Der Ersatz springt ein, wenn das Modell der Stufe aus ist oder scheitert, bevor es etwas geschrieben hat.",
  "routing.allow": "Automatisches Routing erlauben",
  "routing.allowHint": "Geroutet werden nur Gespräche, die darauf eingestellt sind. Alle anderen behalten ihr Modell.",
  "routing.tier": "Stufe",
  "routing.fallback": "Ersatz",
  "routing.notSet": "Nicht gesetzt",
  "routing.unavailable":
    "{model} ist ausgeschaltet oder entfernt und wird übergangen. Schalte es ein oder wähle ein anderes.",
  "tierHint.triage": "Verteilt Nachrichten auf die nächsten vier",
  "tierHint.quick": "Kurze, einfache Nachrichten",
  "tierHint.standard": "Das meiste, und das Standardmodell",
  "tierHint.complex": "Analysen und langes Nachdenken",
  "tierHint.code": "Programmieren und Fehlersuche",
  "tierHint.heartbeat": "Titel, Zusammenfassungen, Notizen und Tool-Prüfung",
  "tierHint.prompt_enhancer": "Verbessert Entwürfe vor dem Senden",
  "background.title": "Modellaufrufe im Hintergrund",
  "background.hint":
    "Wohin EYAS’ eigene Aufrufe gerade gehen. Was einem lokalen Modell gesagt wurde, geht an kein entferntes.",
  "background.titles": "Titel",
  "background.titlesWithout": "Bis Heartbeat ein Modell hat, dienen die ersten Wörter als Titel.",
  "background.summaries": "Zusammenfassungen",
  "background.summariesWithout":
    "Ein langer Verlauf wird auf Auszüge gekürzt. Verdichten fragt das Modell des Gesprächs.",
  "background.memory": "Notizen fürs Gedächtnis",
  "background.memoryWithout": "Bis Heartbeat ein Modell hat, entstehen aus Gesprächen keine Notizen.",
  "background.judge": "Tool-Prüfung",
  "background.judgeWithout": "Bis Heartbeat ein Modell hat, wirst du bei Änderungen und Befehlen gefragt.",
  "background.unable": "Das Modell der Stufe ist ausgeschaltet oder eine nicht bestätigte CLI.",
  "background.triage": "Einordnung fürs automatische Routing",
  "background.triageWithout": "Bis Triage ein Modell hat, werden Nachrichten nach ihrer Form eingeordnet.",
  "background.through": "Über die Stufe {tier}",
  "background.local": "Lokal",
  "background.remote": "Extern",
  "background.noCall": "Kein Aufruf",

  "budget.title": "Budget",
  "budget.spending": "Ausgaben",
  "budget.spendingHint":
    "Für alle Benutzer, nach dem Kalender des Servers. Enthält eine Schätzung für Aufrufe, deren Nutzung nicht gemeldet wurde, und für gehostete Modelle ohne Preis.",
  "budget.used": "{share} von {limit}",
  "budget.limits": "Limits",
  "budget.limitsHint": "In US-Dollar. Ein leeres Feld bedeutet kein Limit. Die Woche beginnt am Montag.",
  "budget.daily": "Tageslimit",
  "budget.weekly": "Wochenlimit",
  "budget.monthly": "Monatslimit",
  "budget.saved": "Die Limits sind gespeichert.",
  "budget.thresholds": "Schwellen",
  "budget.thresholdsHint": "Jede gilt, sobald eines der Limits so weit verbraucht ist.",
  "budgetLevel.ok": "Im Rahmen",
  "budgetLevel.warn": "Warnung",
  "budgetLevel.downgrade": "Herabstufung",
  "budgetLevel.stop": "Stopp",
  "budgetEffect.warn": "Kostenpflichtige Antworten tragen eine Warnung.",
  "budgetEffect.downgrade":
    "Automatisches Routing nutzt die Stufe Schnell. Ein selbst gewähltes Modell wird nie getauscht.",
  "budgetEffect.stop": "Kostenpflichtige Aufrufe werden abgelehnt. Kostenlose und lokale Modelle laufen weiter.",

  "picker.answers": "{model} beantwortet die nächste Nachricht.",
  "picker.answersAuto": "Jede Nachricht geht an eine Stufe. Eine gewöhnliche beantwortet {model}.",
} satisfies typeof english;
