import type english from "../en/cliCodes";

export default {
  "error.isolation_violation":
    "{provider} wurde gestoppt, weil sich die Isolation nicht bestätigen ließ. Fehlgeschlagene Prüfungen: {checks}.",
  "error.cli_exited": "Die CLI hat sich mitten in der Antwort beendet. Setze fort, um weiterzumachen.",
  "error.cli_incomplete": "Die CLI hat ihre Antwort vorzeitig beendet. Setze fort, um weiterzumachen.",
  "error.cli_model_not_offered":
    "Die CLI bietet dieses Modell nicht an. Wähle ein anderes oder aktualisiere ihre Modelle.",
  "error.cli_not_installed": "Diese CLI ist auf dem Server nicht installiert.",
  "error.cli_not_started": "Die CLI ließ sich nicht starten. Die Details nennen den Grund.",
  "error.cli_override_invalid":
    "Der für diese CLI gesetzte Pfad führt zu keinem Programm. Korrigiere oder entferne ihn.",
  "error.cli_protocol": "Die Antwort der CLI war nicht lesbar. Versuche es erneut und prüfe ihre Version.",
  "error.cli_restart": "Die CLI hat neue Plugins, die jetzt ausgeschaltet sind. Versuche es erneut.",
  "error.cli_sandbox_required":
    "Die CLI wurde nicht gestartet: Eine Sandbox ist vorgeschrieben, und dieser Server hat keine.",
  "error.cli_start_timeout": "Die CLI hat zu lange zum Starten gebraucht. Versuche es erneut.",
  "error.cli_too_old": "Diese Version der CLI ist zu alt für EYAS. Aktualisiere sie.",
  "notice.cli_compacted": "Die CLI hat ihren Kontext gekürzt, damit er ins Modell passt.",
  "notice.cli_no_sandbox":
    "{provider} läuft auf diesem Server ohne Sandbox. EYAS prüft weiterhin jeden Werkzeugaufruf.",
  "reply.realModel": "Laut Anbieter lief {model}.",
  "signIn.askAdmin": "Ein Owner oder Admin kann sie anmelden.",
  "signIn.banner": "{name} braucht eine Anmeldung für EYAS.",
  "signIn.go": "Anmelden",
  "cliCheck.approval_lock": "Nachfrage vor jedem Werkzeug",
  "cliCheck.check_failed": "Bericht über das Geladene",
  "cliCheck.hooks": "Hooks",
  "cliCheck.imports": "Importierte Einstellungen",
  "cliCheck.instructions": "Skills und Anweisungen",
  "cliCheck.leader": "Gemeinsamer Hintergrundprozess",
  "cliCheck.mcp_servers": "MCP-Server",
  "cliCheck.own_memory": "Eigenes Gedächtnis der CLI",
  "cliCheck.plugins": "Plugins",
  "cliCheck.tools": "Werkzeugliste",
  "cliCheck.trusted_folder": "Ordnervertrauen",
  "cliCheck.unasked_tool": "Werkzeug ohne Freigabe ausgeführt",
  "cliCheck.working_folder": "Arbeitsordner",
} satisfies typeof english;
