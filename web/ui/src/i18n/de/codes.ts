import type english from "../en/codes";

export default {
  // Faults that the page finds itself
  "error.connection_dropped":
    "Die Verbindung zu EYAS ist abgebrochen und wird neu aufgebaut… Eine laufende Antwort geht währenddessen weiter.",
  "error.daemon_unreachable": "EYAS ist nicht erreichbar. Prüfe dein Netzwerk und ob „eyas serve“ läuft.",
  "error.websocket_blocked":
    "EYAS antwortet, aber sein Websocket lässt sich nicht öffnen, daher kannst du nichts senden. Steht ein Reverse-Proxy dazwischen, muss er für /ws die Header Upgrade und Connection weiterreichen.",
  "error.proxy_answer":
    "Statt EYAS hat ein Proxy geantwortet (HTTP {status}). Prüfe, ob EYAS läuft und der Proxy auf seinen Port zeigt, und lade dann neu.",
  "error.proxy_too_large":
    "Ein Proxy vor EYAS hat das als zu groß abgelehnt. Sende weniger oder erhöhe sein Limit für Anfragen.",
  "error.folder_dropped":
    "Ein Ordner lässt sich nicht anhängen. Zieh die Dateien daraus hierher oder füg ihn unter Ordner hinzu.",
  "error.not_connected": "Nicht gesendet: Es gibt keine Verbindung zu EYAS. Sende erneut, sobald sie wieder steht.",
  "error.unconfirmed":
    "Die Verbindung brach ab, bevor EYAS die Nachricht bestätigt hat. Erscheint sie oben nicht, sende sie erneut.",
  "error.passwords_differ": "Die beiden Passwörter unterscheiden sich. Gib sie noch einmal ein.",
  "error.page_error": "Auf dieser Seite ist etwas schiefgegangen. Lade sie neu.",

  // Refused requests
  "error.already_set_up": "EYAS hat schon einen Owner. Melde dich stattdessen an.",
  "error.bad_setup_token":
    "Dieser Einrichtungslink gilt nicht mehr. Öffne den, den EYAS beim letzten Start ausgegeben hat.",
  "error.bad_login": "Name oder Passwort ist falsch. Versuche es erneut oder bitte einen Admin um ein neues Passwort.",
  "error.wrong_password": "Das aktuelle Passwort ist falsch. Gib es noch einmal ein.",
  "error.too_many_logins": "Zu viele Fehlversuche. Versuche es in {retryAfter} s erneut.",
  "error.unauthenticated": "Deine Anmeldung ist abgelaufen. Melde dich erneut an.",
  "error.forbidden": "Deine Rolle erlaubt das nicht. Frag einen Owner oder Admin.",
  "error.missing_scope": "Diesem Schlüssel fehlt die Berechtigung {scope}. Erstelle einen, der sie hat.",
  "error.foreign_host":
    "EYAS kennt diesen Hostnamen nicht. Trage ihn in der Konfiguration unter server.publicHosts ein.",
  "error.foreign_origin":
    "EYAS nimmt von dieser Adresse keine Anfragen an. Trage ihren Hostnamen in der Konfiguration unter server.publicHosts ein.",
  "error.username_taken": "Dieser Name ist vergeben. Wähle einen anderen.",
  "error.last_owner": "EYAS braucht einen Owner. Mach zuerst jemand anderen zum Owner.",
  "error.invalid_request": "EYAS hat „{field}“ nicht angenommen. Die Details sagen, was zu ändern ist.",
  "error.invalid_request.apiKey":
    "Das ist kein gültiger Schlüssel. Kopiere ihn erneut, ohne Leerzeichen und Zeilenumbrüche.",
  "error.invalid_request.baseUrl":
    "Gib eine Adresse wie http://localhost:8000/v1 ein, ohne Zugangsdaten und Parameter.",
  "error.invalid_request.password": "Wähle ein Passwort mit 8 bis 1.024 Zeichen.",
  "error.invalid_request.scopes": "Wähle mindestens eine Berechtigung.",
  "error.invalid_request.title": "Gib einen Titel mit 1 bis 500 Zeichen ein.",
  "error.invalid_request.username": "Wähle einen Namen mit 1 bis 64 druckbaren Zeichen.",
  "error.invalid_request.name": "Wähle einen anderen Namen. Er darf nicht leer, zu lang oder schon vergeben sein.",
  "error.invalid_request.contextWindow": "Gib eine ganze Zahl von Tokens zwischen 256 und 100 Millionen ein.",
  "error.invalid_request.custom":
    "Es sind zu viele Muster. Entferne einige oder verbinde sie mit einem senkrechten Strich.",
  "error.invalid_request.custom.name": "Gib ihm einen Namen mit höchstens 40 Zeichen, den kein anderer Typ hat.",
  "error.invalid_request.custom.pattern":
    "Dieser Ausdruck ist nicht verwendbar. Er muss gültiges RE2 sein, ohne Lookaround und Rückverweise, und darf nicht auf leeren Text passen.",
  "error.invalid_request.localHosts":
    "Nenne bis zu 200 einzelne Hostnamen oder IP-Adressen, ohne Bereiche und Platzhalter.",
  "error.attachment_quota": "Anhänge dürfen je Person {limit} belegen. Lösche Unterhaltungen mit großen Anhängen.",
  "error.too_much_at_once": "Es wird zu viel auf einmal gesendet. Versuche es erneut, wenn der Rest angekommen ist.",
  "error.too_large": "Das überschreitet das Limit von {limit}. Sende weniger auf einmal.",
  "error.too_large.content":
    "Die Nachricht überschreitet das Limit von {limit}. Kürze sie oder hänge den Text als Datei an.",
  "error.too_large.file": "Eine Datei überschreitet das Limit von {limit}. Entferne sie oder hänge eine kleinere an.",
  "error.request_timeout": "Das Hochladen dauerte zu lange. Prüfe dein Netzwerk und versuche es erneut.",
  "error.job_ended": "Der Auftrag wurde vorzeitig beendet. Starte ihn erneut.",
  "error.restarting": "Ein Teil von EYAS startet neu. Versuche es gleich noch einmal.",
  "error.database_damaged":
    "Die Datenbank ist beschädigt. Ein Admin sollte auf dem Host „eyas doctor“ ausführen und eine Sicherung wiederherstellen.",
  "error.store_unavailable":
    "Nichts wurde gespeichert. Prüfe, ob die Platte des Servers Platz hat und kein anderes Programm die Datenbank sperrt.",
  "error.internal_error":
    "In EYAS ist etwas schiefgegangen. Versuche es erneut; passiert es wieder, steht Näheres im Log.",
  "error.actor_not_found": "Dieser Aktor ist schon beendet. Es ist nichts mehr zu tun.",
  "error.root_not_killable": "Die Wurzel hat keinen Supervisor. Stoppe stattdessen den Daemon.",
  "error.api_key_not_found": "Dieser Schlüssel ist schon widerrufen. Lade die Seite neu.",
  "error.asset_not_found": "Ein Teil der Seite ließ sich nicht laden. Lade sie neu.",
  "error.attachment_not_found": "Der Anhang ist nicht mehr da. Hänge ihn erneut an.",
  "error.conversation_not_found":
    "Dieses Gespräch wurde gelöscht oder gehört dir nicht. Öffne ein anderes oder beginne ein neues.",
  "error.message_not_found": "Diese Nachricht gibt es nicht mehr. Lade die Seite neu.",
  "error.model_not_found": "Der Anbieter hat dieses Modell nicht. Aktualisiere seine Modelle.",
  "error.provider_not_found": "Diesen Anbieter gibt es nicht. Wähle einen aus der Liste.",
  "error.user_not_found": "Diesen Benutzer gibt es nicht. Lade die Seite neu.",
  "error.nothing_to_resume": "Es gibt nichts fortzusetzen. Schreib eine neue Nachricht.",
  "error.nothing_to_compact":
    "Vor der letzten Frage gibt es nichts zu kürzen. Versuche es, wenn das Gespräch länger ist.",
  "error.conversation_busy": "Eine Antwort wird noch geschrieben. Warte auf sie oder stoppe sie.",
  "error.provider_built_in": "Ein eingebauter Anbieter lässt sich nicht entfernen. Schalte ihn stattdessen aus.",
  "error.model_not_resolved":
    "Das Modell lässt sich keinem einzelnen Anbieter zuordnen. Nenne einen Anbieter und ein Modell, die eingeschaltet sind.",
  "error.binding_inherit_needs_agent":
    "Nur das Gespräch eines Agenten kann ein Modell erben. Wähle ein Modell oder automatisches Routing.",
  "error.tier_not_found": "Diese Stufe gibt es nicht. Lade die Seite neu.",
  "error.catalog_entry_not_found": "Diesen Eintrag gibt es im Katalog nicht. Lade die Seite neu.",
  "error.mcp_name_taken": "Ein anderer MCP-Server trägt diesen Namen. Wähle einen anderen.",
  "error.mcp_server_in_file": "Dieser Server steht in config/mcp.yaml. Ändere ihn dort.",
  "error.mcp_server_not_found": "Diesen MCP-Server gibt es nicht. Lade die Seite neu.",
  "error.memory_store_blocked":
    "Dieser Server führt ein eigenes Gedächtnis oder erreicht einen geschützten Ort ({found}). Entferne das oder wähle einen anderen Server.",
  "error.project_not_found": "Dieses Projekt wurde gelöscht oder gehört dir nicht. Wähle ein anderes.",
  "error.project_in_use": "Das Projekt hat noch Gespräche: {count}. Verschiebe oder lösche sie zuerst.",
  "error.folder_not_granted":
    "{path} liegt außerhalb der dir freigegebenen Ordner. Wähle einen davon oder frag einen Admin.",
  "error.notAbsolute": "{path} ist kein vollständiger Pfad. Beginne ihn mit /.",
  "error.notFound": "{path} existiert nicht oder ist nicht lesbar. Prüfe den Pfad und seine Rechte.",
  "error.notDirectory": "{path} ist eine Datei. Wähle den Ordner, der sie enthält.",
  "error.moved": "Der Ordner führt jetzt an einen anderen Ort. Füge ihn erneut hinzu.",
  "error.home": "{path} ist der Home-Ordner oder liegt darüber. Wähle einen Projektordner darin.",
  "error.providerHome": "{path} gehört einem anderen KI-Werkzeug. Wähle einen anderen Ordner.",
  "error.vault": "{path} gehört zu einer Notizsammlung oder einem Gedächtnisspeicher. Wähle einen anderen Ordner.",
  "error.eyasData": "{path} enthält EYAS’ eigene Daten. Wähle einen anderen Ordner.",
  "error.sensitive": "{path} ist ein Ort für Zugangsdaten. Wähle einen anderen Ordner.",
  "error.otherWorkspace": "{path} ist der Arbeitsbereich eines anderen Gesprächs. Wähle einen anderen Ordner.",
  "error.containsVault":
    "{path} enthält eine Notizsammlung oder einen Gedächtnisspeicher ({found}). Wähle einen engeren Ordner.",
  "error.containsProviderHome":
    "{path} enthält den Speicher eines anderen KI-Werkzeugs ({found}). Wähle einen engeren Ordner.",
  "error.containsEyasData": "{path} enthält EYAS’ eigene Daten ({found}). Wähle einen engeren Ordner.",
  "error.note_not_found": "Diese Notiz gibt es nicht mehr. Lade die Seite neu.",
  "error.agent_not_found": "Diesen Agenten gibt es nicht. Wähle einen anderen.",
  "error.agent_is_specialist": "An einen Spezialisten wird nur delegiert. Wähle einen Kollegen.",
  "error.delegation_budget":
    "Das Limit für delegierte Arbeit ist erreicht. Setze den Lauf fort oder erhöhe delegation.maxCostUsd.",
  "notice.kept_local": "Das Modell des Agenten ist nicht lokal, daher blieb die Aufgabe auf dem lokalen.",
  "error.agent_locked":
    "Nach der ersten Nachricht lässt sich der Agent nicht mehr wechseln. Beginne ein neues Gespräch.",
  "error.approval_decided": "Diese Anfrage ist schon entschieden oder verfallen. Frag erneut, wenn sie noch nötig ist.",
  "error.approval_not_found": "Diese Freigabe-Anfrage gibt es nicht mehr. Lade die Seite neu.",
  "error.rule_not_found": "Diese Regel ist schon widerrufen. Lade die Seite neu.",
  "error.session_required": "Mit einem API-Schlüssel geht das nicht. Melde dich mit Name und Passwort an.",
  "error.disk_unavailable":
    "Die Platte des Servers ließ sich nicht nutzen. Prüfe, ob sie Platz hat und EYAS in seinen Datenordner schreiben darf.",
  "error.page_not_built": "Die Seite ist nicht gebaut. Führe auf dem Server „make page“ aus.",
  "error.method_not_allowed":
    "EYAS nimmt diese Anfrage hier nicht an. Vielleicht wurde es aktualisiert: Lade die Seite neu.",
  "error.not_found": "EYAS kennt diese Adresse nicht. Vielleicht wurde es aktualisiert: Lade die Seite neu.",
  "error.bad_request": "EYAS konnte diese Anfrage nicht lesen. Lade die Seite neu und versuche es erneut.",
  "error.privacy_blocked":
    "Nicht gesendet: Sie enthält Daten, die nicht an ein entferntes Modell gehen dürfen ({types}). Entferne sie oder wähle ein lokales Modell.",
  "error.EFFORT_UNSUPPORTED":
    "Dieses Modell bietet den Aufwand {level} nicht, daher wurde nichts gespeichert. Zur Wahl stehen: {levels}.",
  "error.no_model_configured": "Es ist kein Modell eingerichtet. Schalte unter Anbieter eines ein.",
  "error.idle_timeout": "Das Modell hat zu lange geschwiegen. Versuche es erneut oder wähle ein anderes.",
  "error.model_binding_unavailable":
    "{model} ({provider}) ist ausgeschaltet oder wird nicht mehr angeboten. Wähle ein anderes Modell oder schalte es wieder ein.",
  "error.provider_disabled": "Schalte den Anbieter zuerst ein.",
  "error.ModelDiscoveryEmpty":
    "Der Anbieter führt keine Chat-Modelle auf. Lade dort eines oder prüfe die Adresse und aktualisiere erneut.",
  "error.not_yours_to_delete":
    "Löschen kann es nur, wer es begonnen hat oder wem das Projekt gehört. Archiviere es stattdessen.",
  "error.key_used": "Diese Nachricht wurde schon gesendet und dann entfernt. Sende sie noch einmal.",

  // Failed turns, by their code or else by their kind
  "error.context_overflow":
    "Das Gespräch passt nicht mehr in dieses Modell. Wähle eines mit größerem Kontextfenster oder beginne ein neues Gespräch.",
  "error.budget_exceeded":
    "Das Budget ist aufgebraucht. Wähle ein kostenloses Modell oder bitte einen Admin, es zu erhöhen.",
  "error.no_credit": "Das Konto bei diesem Anbieter hat kein Guthaben mehr. Lade es auf oder wähle ein anderes Modell.",
  "error.no_model_list":
    "Unter dieser Adresse gibt es keine Modellliste. Prüfe die Basis-URL: Bei den Protokollen von OpenAI endet sie meist auf /v1.",
  "error.not_an_api": "Die Adresse des Anbieters führt zu keiner API. Prüfe seine Basis-URL.",
  "error.tls_failed": "Zum Anbieter kam keine sichere Verbindung zustande. Prüfe seine Adresse und sein Zertifikat.",
  "error.bad_stream":
    "Die Antwort des Anbieters war nicht lesbar. Versuche es erneut und prüfe, ob Adresse und Protokoll zusammenpassen.",
  "error.bad_response":
    "Unter der Adresse des Anbieters antwortet etwas, das kein HTTP spricht. Prüfe den Port und ob https nötig ist.",
  "error.bad_proxy":
    "Der Proxy, den der Server nutzen soll, hat eine unbrauchbare Adresse. Prüfe dort HTTPS_PROXY und HTTP_PROXY.",
  "error.no_key": "Für diesen Anbieter ist kein API-Schlüssel gespeichert. Trage einen ein.",
  "error.cliSignIn": "Diese CLI ist nicht für EYAS angemeldet. Melde sie bei ihrem Anbieter an.",
  "error.connection_lost": "Die Verbindung zum Anbieter brach ab. Mit Fortsetzen geht es weiter.",
  "error.embedded_unavailable":
    "Das eingebettete Modell ließ sich nicht starten. Prüfe Netzwerk, Platte und Arbeitsspeicher des Servers oder füge einen Anbieter hinzu.",
  "error.tool_timeout":
    "Ein Werkzeug lief zu lange und wurde beendet. Setze fort oder bitte um einen kleineren Schritt.",
  "error.tools_unsupported": "Dieses Modell kann keine Werkzeuge nutzen. Wähle eines mit dem Badge Werkzeuge.",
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
  "error.race_no_finisher": "Kein Modell wurde fertig. Den Grund nennt der Tab God.",
  "error.race_capped": "Die Kostenobergrenze war erreicht, bevor ein Modell fertig war. Hebe sie an.",
  "error.race_too_large": "Ein Ordner ist zum Kopieren zu groß. Wähle einen engeren.",
  "error.race_copy_failed": "Die Kopien ließen sich nicht anlegen oder lesen. Prüfe den Datenträger.",
  "kind.auth": "Der Anbieter hat den Schlüssel nicht akzeptiert. Trage einen gültigen ein.",
  "kind.rate_limit": "Das Ratenlimit des Anbieters ist erreicht. Warte kurz und versuche es erneut.",
  "kind.overloaded": "Der Anbieter ist überlastet oder gestört. Versuche es später oder wähle ein anderes Modell.",
  "kind.timeout": "Der Anbieter hat nicht rechtzeitig geantwortet. Versuche es erneut.",
  "kind.network": "Der Anbieter ist nicht erreichbar. Prüfe seine Adresse und ob er läuft.",
  "kind.aborted": "Die Anfrage wurde abgebrochen. Versuche es erneut.",
  "kind.rejected":
    "Der Anbieter hat die Anfrage abgelehnt. Die Details nennen den Grund; ein anderes Modell nimmt sie vielleicht an.",
  "kind.incomplete": "Die Antwort brach vor ihrem Ende ab. Mit Fortsetzen geht es weiter.",
  "kind.isolation":
    "Der Lauf wurde gestoppt, weil seine Isolation nicht bestätigt werden konnte. Die Details nennen die gescheiterten Prüfungen.",
  "kind.other": "Beim Anbieter ist ein unerwarteter Fehler aufgetreten. Sieh in die Details und versuche es erneut.",

  // Notices
  "notice.attachment_unreadable": "Das Modell hat {name} nicht erhalten: EYAS kann diese Art von Datei nicht lesen.",
  "notice.attachment_unreadable.damaged":
    "Das Modell hat {name} nicht erhalten: Die Datei scheint beschädigt. Speichere sie neu und hänge sie erneut an.",
  "notice.attachment_unreadable.no_text":
    "Das Modell hat {name} nicht erhalten: Die Datei enthält keinen Text. Ist sie ein Scan, hänge die Seiten als Bilder an.",
  "notice.attachment_unreadable.encrypted":
    "Das Modell hat {name} nicht erhalten: Die Datei ist durch ein Passwort geschützt. Hänge eine ungeschützte Kopie an.",
  "notice.images_omitted": "Dieses Modell kann keine Bilder sehen. Weggelassen: {count}.",
  "notice.model_fallback": "{model} ({provider}) ist nicht verfügbar; bis dahin springt das Standardmodell ein.",
  "notice.agent-binding-unavailable":
    "Das eigene Modell des Agenten ist nicht verfügbar, daher springt ein anderes ein.",
  "notice.not_saved":
    "Diese Antwort ist noch nicht gespeichert ({cause}). EYAS versucht es weiter; prüfe die Platte des Servers.",
  "notice.retrying": "Der Aufruf ist gescheitert. Versuch {attempt} von {maxAttempts} nach {wait}",
  "notice.provider_busy": "{provider} ist mit anderen Antworten beschäftigt. Diese wartet…",
  "notice.embedded_download": "{model} wird heruntergeladen. Das geschieht nur einmal.",
  "notice.embedded_convert": "{model} wird für diesen Server vorbereitet…",
  "notice.embedded_load": "{model} wird geladen…",
  "notice.embedded_fallback": "{wanted} ließ sich nicht laden, daher antwortet das kleinere {model}.",
  "notice.images_not_taken": "Der Anbieter nimmt Bilder dieser Art oder Größe nicht an. Weggelassen: {count}.",
  "notice.attachments_left_out": "Ältere Anhänge waren zu groß, um sie erneut zu senden. Weggelassen: {count}.",
  "notice.images_refused": "Der Anbieter hat die Bilder abgelehnt, daher wurden sie weggelassen: {count}.",
  "notice.auto_routing_unavailable":
    "Automatisches Routing ist nicht verfügbar, daher antwortet das eigene Modell des Gesprächs.",
  "notice.failover": "{failedModel} ist gescheitert, daher hat {model} ({provider}) übernommen.",
  "notice.compacting": "Frühere Nachrichten werden für das Modell gekürzt…",
  "notice.step": "Schritt {step} von höchstens {maxSteps}…",
  "notice.tools_unsupported": "{model} kann keine Werkzeuge nutzen und hat ohne sie geantwortet.",
  "notice.tools_do_not_fit":
    "Die Werkzeuge passen nicht ins Kontextfenster von {model}, daher hat es ohne sie geantwortet.",
  "notice.tool_results_shortened": "Werkzeugergebnisse wurden für das Modell gekürzt.",
  "notice.memory_recalled": "Aus dem Gedächtnis abgerufene Notizen: {notes}.",
  "notice.folder_skipped": "Der Ordner {path} ist nicht mehr nutzbar und wurde weggelassen.",
  "notice.context_compacted":
    "Frühere Nachrichten wurden für das Modell gekürzt. Das ganze Gespräch bleibt gespeichert.",
  "notice.budget_waiting": "Das Budget ist fast aufgebraucht. Es wird gewartet, bis andere Antworten enden…",
  "notice.budget_warning": "{period}: {spent} des Budgets von {limit} sind verbraucht.",
  "notice.budget_downgrade":
    "{period}: Das Budget von {limit} ist aufgebraucht, daher hat die Stufe Schnell geantwortet.",
  "notice.privacy_masked": "Vor dem Senden an das Modell maskiert: {types}.",
  "notice.privacy_warning": "Unmaskiert an das Modell gesendet: {types}.",
  "notice.unknown": "Hinweis von EYAS: {code}",
  "notice.no_workspace":
    "Kein Ordner: Der Arbeitsbereich lässt sich nicht anlegen. Prüfe EYAS_WORKSPACES_DIR oder füge einen Ordner hinzu.",
  "notice.cli_compacted": "Die CLI hat ihren Kontext gekürzt, damit er ins Modell passt.",
  "notice.cli_no_sandbox":
    "{provider} läuft auf diesem Server ohne Sandbox. EYAS prüft weiterhin jeden Werkzeugaufruf.",
  "notice.folder_skipped.moved": "Der Ordner {path} führt jetzt woandershin und blieb außen vor. Füge ihn neu hinzu.",
  "notice.folder_skipped.notFound":
    "Der Ordner {path} fehlt und blieb außen vor. Stell ihn wieder her oder entferne ihn unter Ordner.",
  "notice.folder_skipped.folder_not_granted":
    "Der Ordner {path} ist nicht mehr für dich freigegeben und blieb außen vor. Frag einen Admin.",
  "notice.mcp_question": "Der MCP-Server {server} hat dir eine Frage gestellt.",
  "notice.mcp_question_closed": "Die Frage ist abgeschlossen.",
  "notice.mcp_tools_left_out": "Einige Tools von {server} sind nicht nutzbar: {tools}.",
  "notice.mcp_unavailable": "Der MCP-Server {server} ist nicht verbunden, daher fehlen seine Tools.",
  "notice.tools_on_demand": "Das Modell lädt die {count} MCP-Tools bei Bedarf.",
  "notice.planning": "Der Plan wird geschrieben…",
  "notice.plan_failed": "Der Aufruf für den Plan ist gescheitert, daher läuft die Runde ohne Plan.",
  "notice.plan_unreadable": "Das Modell hat keinen brauchbaren Plan geschrieben, daher läuft die Runde ohne.",
  "notice.race": "Die Modelle treten an. Den Stand zeigt der Tab God.",
  "notice.child_edited": "Ein Spezialist hat Dateien geändert.",
  "notice.steered": "Hier angehalten, um deine nächste Nachricht aufzunehmen.",

  // The checks of a CLI's isolation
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
