export default {
  "composer.steer": "Lenken: dem Modell vor seinem nächsten Schritt geben (Strg+Eingabe)",
  "export.action": "Exportieren",
  "notice.child_edited": "Ein Spezialist hat Dateien geändert.",
  "notice.steered": "Hier angehalten, um deine nächste Nachricht aufzunehmen.",
  "error.key_used": "Diese Nachricht wurde schon gesendet und dann entfernt. Sende sie noch einmal.",
};
