import type english from "../en/codes";

export default {
  // Faults that the page finds itself
  "error.connection_dropped":
    "La connexion à EYAS est perdue. Reconnexion… Une réponse en cours continue pendant ce temps.",
  "error.daemon_unreachable": "EYAS est injoignable. Vérifiez votre réseau et que « eyas serve » tourne.",
  "error.websocket_blocked":
    "EYAS répond, mais son websocket ne s’ouvre pas : aucun message ne peut partir. Si un proxy inverse est placé devant, il doit transmettre les en-têtes Upgrade et Connection pour /ws.",
  "error.proxy_answer":
    "Un proxy a répondu à la place d’EYAS (HTTP {status}). Vérifiez qu’EYAS tourne et que le proxy vise son port, puis rechargez.",
  "error.proxy_too_large":
    "Un proxy devant EYAS a refusé cet envoi trop volumineux. Envoyez moins, ou relevez sa limite de taille.",
  "error.folder_dropped": "Un dossier ne peut pas être joint. Déposez ses fichiers, ou ajoutez-le sous Dossiers.",
  "error.not_connected": "Non envoyé : pas de connexion à EYAS. Renvoyez-le quand elle sera rétablie.",
  "error.unconfirmed":
    "La connexion a été coupée avant la confirmation du message. S’il n’apparaît pas ci-dessus, renvoyez-le.",
  "error.passwords_differ": "Les deux mots de passe diffèrent. Saisissez-les à nouveau.",
  "error.page_error": "Un problème est survenu dans cette page. Rechargez-la.",

  // Refused requests
  "error.already_set_up": "EYAS a déjà un propriétaire. Connectez-vous.",
  "error.bad_setup_token":
    "Ce lien de configuration n’est plus valable. Ouvrez celui qu’EYAS a affiché à son dernier démarrage.",
  "error.bad_login":
    "Le nom ou le mot de passe est incorrect. Réessayez, ou demandez un nouveau mot de passe à un administrateur.",
  "error.wrong_password": "Le mot de passe actuel est incorrect. Saisissez-le à nouveau.",
  "error.too_many_logins": "Trop de tentatives échouées. Réessayez dans {retryAfter} s.",
  "error.unauthenticated": "Votre connexion a expiré. Reconnectez-vous.",
  "error.forbidden": "Votre rôle ne le permet pas. Adressez-vous à un propriétaire ou à un administrateur.",
  "error.missing_scope": "Il manque à cette clé l’autorisation {scope}. Créez-en une qui l’a.",
  "error.foreign_host": "EYAS ne connaît pas ce nom d’hôte. Ajoutez-le à server.publicHosts dans sa configuration.",
  "error.foreign_origin":
    "EYAS refuse les requêtes de cette adresse. Ajoutez son nom d’hôte à server.publicHosts dans la configuration.",
  "error.username_taken": "Ce nom est déjà pris. Choisissez-en un autre.",
  "error.last_owner": "EYAS a besoin d’un propriétaire. Nommez-en d’abord un autre.",
  "error.invalid_request": "EYAS n’a pas accepté « {field} ». Corrigez-le d’après les détails.",
  "error.invalid_request.apiKey": "Cette clé n’est pas valide. Copiez-la à nouveau, sans espace ni saut de ligne.",
  "error.invalid_request.baseUrl":
    "Saisissez une adresse comme http://localhost:8000/v1, sans identifiants ni paramètres.",
  "error.invalid_request.password": "Choisissez un mot de passe de 8 à 1 024 caractères.",
  "error.invalid_request.scopes": "Cochez au moins une autorisation.",
  "error.invalid_request.title": "Saisissez un titre de 1 à 500 caractères.",
  "error.invalid_request.username": "Choisissez un nom de 1 à 64 caractères imprimables.",
  "error.invalid_request.name": "Choisissez un autre nom. Il ne doit être ni vide, ni trop long, ni déjà pris.",
  "error.invalid_request.contextWindow": "Saisissez un nombre entier de jetons, de 256 à 100 millions.",
  "error.invalid_request.custom": "Il y a trop de motifs. Retirez-en, ou réunissez-les par une barre verticale.",
  "error.invalid_request.custom.name": "Donnez-lui un nom de 40 caractères au plus, qu’aucun autre type ne porte.",
  "error.invalid_request.custom.pattern":
    "Cette expression est inutilisable. Elle doit être en RE2 valide, sans assertion ni référence arrière, et ne pas correspondre au texte vide.",
  "error.invalid_request.localHosts": "Indiquez jusqu’à 200 noms d’hôte ou adresses IP, sans plages ni jokers.",
  "error.attachment_quota":
    "Les pièces jointes sont limitées à {limit} par personne. Supprimez des conversations qui en ont de lourdes.",
  "error.too_much_at_once": "Trop d’envois sont en cours. Réessayez quand les autres seront arrivés.",
  "error.too_large": "La limite de {limit} est dépassée. Envoyez moins à la fois.",
  "error.too_large.content":
    "Le message dépasse la limite de {limit}. Raccourcissez-le, ou joignez le texte en fichier.",
  "error.too_large.file": "Un fichier dépasse la limite de {limit}. Retirez-le, ou joignez-en un plus petit.",
  "error.request_timeout": "L’envoi a pris trop de temps. Vérifiez votre réseau et réessayez.",
  "error.job_ended": "La tâche a été arrêtée avant la fin. Relancez-la.",
  "error.restarting": "Une partie d’EYAS redémarre. Réessayez dans un instant.",
  "error.database_damaged":
    "La base de données est endommagée. Demandez à un administrateur d’exécuter « eyas doctor » sur l’hôte et de restaurer une sauvegarde.",
  "error.store_unavailable":
    "Rien n’a été enregistré. Vérifiez l’espace disque du serveur et qu’aucun autre programme ne verrouille la base.",
  "error.internal_error":
    "Un problème est survenu dans EYAS. Réessayez ; s’il persiste, son journal donne les détails.",
  "error.actor_not_found": "Cet acteur est déjà terminé. Il n’y a plus rien à faire.",
  "error.root_not_killable": "La racine n’a pas de superviseur. Arrêtez plutôt le démon.",
  "error.api_key_not_found": "Cette clé est déjà révoquée. Rechargez la page.",
  "error.asset_not_found": "Une partie de la page n’a pas pu être chargée. Rechargez-la.",
  "error.attachment_not_found": "La pièce jointe a disparu. Joignez-la à nouveau.",
  "error.conversation_not_found":
    "Cette conversation a été supprimée, ou n’est pas la vôtre. Ouvrez-en une autre, ou commencez-en une.",
  "error.message_not_found": "Ce message n’existe plus. Rechargez la page.",
  "error.model_not_found": "Le fournisseur n’a pas ce modèle. Actualisez ses modèles.",
  "error.provider_not_found": "Ce fournisseur n’existe pas. Choisissez-en un dans la liste.",
  "error.user_not_found": "Cet utilisateur n’existe pas. Rechargez la page.",
  "error.nothing_to_resume": "Il n’y a rien à reprendre. Écrivez un nouveau message.",
  "error.nothing_to_compact":
    "Il n’y a rien à raccourcir avant la dernière question. Réessayez quand la conversation sera plus longue.",
  "error.conversation_busy": "Une réponse est en cours. Attendez-la ou arrêtez-la.",
  "error.provider_built_in": "Un fournisseur intégré ne peut pas être retiré. Désactivez-le plutôt.",
  "error.model_not_resolved":
    "Ce modèle ne correspond pas à un fournisseur unique. Indiquez un fournisseur et un modèle activés.",
  "error.binding_inherit_needs_agent":
    "Seule la conversation d’un agent peut hériter d’un modèle. Choisissez un modèle ou le routage automatique.",
  "error.tier_not_found": "Ce niveau n’existe pas. Rechargez la page.",
  "error.catalog_entry_not_found": "Cette entrée n’existe pas dans le catalogue. Rechargez la page.",
  "error.mcp_name_taken": "Un autre serveur MCP porte ce nom. Choisissez-en un autre.",
  "error.mcp_server_in_file": "Ce serveur est défini dans config/mcp.yaml. Modifiez-le à cet endroit.",
  "error.mcp_server_not_found": "Ce serveur MCP n’existe pas. Rechargez la page.",
  "error.memory_store_blocked":
    "Ce serveur tient sa propre mémoire ou atteint un emplacement protégé ({found}). Retirez cela, ou choisissez un autre serveur.",
  "error.project_not_found": "Ce projet a été supprimé ou n’est pas le vôtre. Choisissez-en un autre.",
  "error.project_in_use":
    "Le projet contient encore des conversations : {count}. Déplacez-les ou supprimez-les d’abord.",
  "error.folder_not_granted":
    "{path} est hors des dossiers qui vous sont accordés. Choisissez-en un, ou demandez à un administrateur.",
  "error.notAbsolute": "{path} n’est pas un chemin complet. Commencez-le par /.",
  "error.notFound": "{path} n’existe pas ou est illisible. Vérifiez le chemin et ses droits.",
  "error.notDirectory": "{path} est un fichier. Choisissez le dossier qui le contient.",
  "error.moved": "Le dossier mène désormais ailleurs. Ajoutez-le de nouveau.",
  "error.home":
    "{path} est le dossier personnel ou se trouve au-dessus. Choisissez un dossier de projet à l’intérieur.",
  "error.providerHome": "{path} appartient à un autre outil d’IA. Choisissez un autre dossier.",
  "error.vault": "{path} appartient à un coffre de notes ou à une mémoire. Choisissez un autre dossier.",
  "error.eyasData": "{path} contient les données d’EYAS. Choisissez un autre dossier.",
  "error.sensitive": "{path} est un emplacement d’identifiants. Choisissez un autre dossier.",
  "error.otherWorkspace": "{path} est l’espace de travail d’une autre conversation. Choisissez un autre dossier.",
  "error.containsVault":
    "{path} contient un coffre de notes ou une mémoire ({found}). Choisissez un dossier plus restreint.",
  "error.containsProviderHome":
    "{path} contient le stockage d’un autre outil d’IA ({found}). Choisissez un dossier plus restreint.",
  "error.containsEyasData": "{path} contient les données d’EYAS ({found}). Choisissez un dossier plus restreint.",
  "error.note_not_found": "Cette note n’existe plus. Rechargez la page.",
  "error.agent_not_found": "Cet agent n’existe pas. Choisissez-en un autre.",
  "error.agent_is_specialist": "Un spécialiste ne reçoit que des tâches déléguées. Choisissez un collègue.",
  "error.delegation_budget":
    "Le plafond du travail délégué est atteint. Reprenez cette exécution ou augmentez delegation.maxCostUsd.",
  "notice.kept_local": "Le modèle de l’agent est distant : la tâche est restée sur le modèle local.",
  "error.agent_locked": "L’agent ne peut plus changer après le premier message. Lancez une nouvelle conversation.",
  "error.approval_decided": "Cette demande est déjà tranchée ou a expiré. Redemandez si nécessaire.",
  "error.approval_not_found": "Cette demande d’approbation n’existe plus. Rechargez la page.",
  "error.rule_not_found": "Cette règle est déjà révoquée. Rechargez la page.",
  "error.session_required": "Une clé API ne le permet pas. Connectez-vous avec votre nom et votre mot de passe.",
  "error.disk_unavailable":
    "Le disque du serveur est inutilisable. Vérifiez qu’il a de la place et qu’EYAS peut écrire dans son dossier de données.",
  "error.page_not_built": "La page n’est pas construite. Lancez « make page » sur le serveur.",
  "error.method_not_allowed":
    "EYAS n’accepte pas cette requête ici. Il a peut-être été mis à jour : rechargez la page.",
  "error.not_found": "EYAS ne connaît pas cette adresse. Il a peut-être été mis à jour : rechargez la page.",
  "error.bad_request": "EYAS n’a pas pu lire cette requête. Rechargez la page et réessayez.",
  "error.privacy_blocked":
    "Non envoyé : il contient des données qui ne doivent pas partir vers un modèle distant ({types}). Retirez-les, ou choisissez un modèle local.",
  "error.EFFORT_UNSUPPORTED":
    "Ce modèle ne propose pas l’effort {level} : rien n’a été enregistré. Choisissez parmi : {levels}.",
  "error.no_model_configured": "Aucun modèle n’est configuré. Activez-en un sous Fournisseurs.",
  "error.idle_timeout": "Le modèle est resté muet trop longtemps. Réessayez ou choisissez-en un autre.",
  "error.model_binding_unavailable":
    "{model} ({provider}) est désactivé ou n’est plus proposé. Choisissez un autre modèle, ou réactivez-le.",
  "error.provider_disabled": "Activez d’abord le fournisseur.",
  "error.ModelDiscoveryEmpty":
    "Le fournisseur ne liste aucun modèle de chat. Chargez-en un ou vérifiez l’adresse, puis actualisez.",
  "error.not_yours_to_delete":
    "Seuls son créateur et le propriétaire du projet peuvent la supprimer. Archivez-la plutôt.",
  "error.key_used": "Ce message a déjà été envoyé, puis retiré. Renvoyez-le.",

  // Failed turns, by their code or else by their kind
  "error.context_overflow":
    "La conversation ne tient plus dans ce modèle. Choisissez une fenêtre de contexte plus grande, ou commencez une nouvelle conversation.",
  "error.budget_exceeded":
    "Le budget est épuisé. Choisissez un modèle gratuit, ou demandez à un administrateur de le relever.",
  "error.no_credit": "Le compte chez ce fournisseur n’a plus de crédit. Rechargez-le, ou choisissez un autre modèle.",
  "error.no_model_list":
    "Il n’y a pas de liste de modèles à cette adresse. Vérifiez l’URL de base : pour les protocoles d’OpenAI, elle finit souvent par /v1.",
  "error.not_an_api": "L’adresse du fournisseur ne mène pas à une API. Vérifiez son URL de base.",
  "error.tls_failed":
    "Aucune connexion sécurisée au fournisseur n’a pu être établie. Vérifiez son adresse et son certificat.",
  "error.bad_stream":
    "La réponse du fournisseur est illisible. Réessayez, et vérifiez que son adresse et son protocole concordent.",
  "error.bad_response":
    "Ce qui répond à l’adresse du fournisseur ne parle pas HTTP. Vérifiez le port, et s’il faut https.",
  "error.bad_proxy":
    "L’adresse du proxy configuré sur le serveur est inutilisable. Vérifiez-y HTTPS_PROXY et HTTP_PROXY.",
  "error.no_key": "Aucune clé API n’est enregistrée pour ce fournisseur. Saisissez-en une.",
  "error.cliSignIn": "Cette CLI n’est pas connectée pour EYAS. Connectez-la depuis le panneau de son fournisseur.",
  "error.connection_lost": "La connexion au fournisseur a été coupée. Reprenez pour continuer.",
  "error.embedded_unavailable":
    "Le modèle intégré n’a pas pu démarrer. Vérifiez le réseau, le disque et la mémoire du serveur, ou ajoutez un fournisseur.",
  "error.tool_timeout":
    "Un outil a tourné trop longtemps et a été arrêté. Reprenez, ou demandez une étape plus courte.",
  "error.tools_unsupported": "Ce modèle ne sait pas utiliser d’outils. Choisissez-en un portant le badge Outils.",
  "error.isolation_violation":
    "{provider} a été arrêté, car son isolation n’a pas pu être confirmée. Contrôles en échec : {checks}.",
  "error.cli_exited": "La CLI s’est arrêtée en pleine réponse. Reprenez pour continuer.",
  "error.cli_incomplete": "La CLI a terminé sa réponse trop tôt. Reprenez pour continuer.",
  "error.cli_model_not_offered": "La CLI ne propose pas ce modèle. Choisissez-en un autre ou actualisez ses modèles.",
  "error.cli_not_installed": "Cette CLI n’est pas installée sur le serveur.",
  "error.cli_not_started": "La CLI n’a pas pu démarrer. Les détails en donnent la raison.",
  "error.cli_override_invalid":
    "Le chemin défini pour cette CLI ne désigne aucun programme. Corrigez-le ou retirez-le.",
  "error.cli_protocol": "La réponse de la CLI est illisible. Réessayez et vérifiez sa version.",
  "error.cli_restart": "La CLI a de nouveaux plugins, désormais désactivés. Réessayez.",
  "error.cli_sandbox_required": "La CLI n’a pas été lancée : un bac à sable est exigé, et ce serveur n’en a pas.",
  "error.cli_start_timeout": "La CLI a mis trop de temps à démarrer. Réessayez.",
  "error.cli_too_old": "Cette version de la CLI est trop ancienne pour EYAS. Mettez-la à jour.",
  "error.race_no_finisher": "Aucun modèle n’a terminé. L’onglet God dit pourquoi.",
  "error.race_capped": "Le plafond a été atteint avant qu’un modèle ne termine. Relevez-le.",
  "error.race_too_large": "Un dossier est trop gros pour être copié. Choisissez-en un plus restreint.",
  "error.race_copy_failed": "Les copies n’ont pu être créées ou lues. Vérifiez le disque.",
  "kind.auth": "Le fournisseur n’a pas accepté la clé. Saisissez-en une valide.",
  "kind.rate_limit": "La limite de débit du fournisseur est atteinte. Patientez un peu, puis réessayez.",
  "kind.overloaded": "Le fournisseur est surchargé ou en panne. Réessayez plus tard, ou choisissez un autre modèle.",
  "kind.timeout": "Le fournisseur n’a pas répondu à temps. Réessayez.",
  "kind.network": "Le fournisseur est injoignable. Vérifiez son adresse et qu’il fonctionne.",
  "kind.aborted": "La requête a été interrompue. Réessayez.",
  "kind.rejected":
    "Le fournisseur a refusé la requête. Les détails disent pourquoi ; un autre modèle l’acceptera peut-être.",
  "kind.incomplete": "La réponse s’est interrompue avant la fin. Reprenez pour continuer.",
  "kind.isolation":
    "L’exécution a été arrêtée, faute de pouvoir confirmer son isolation. Les détails indiquent les contrôles en échec.",
  "kind.other": "Le fournisseur a rencontré une erreur inattendue. Consultez les détails, puis réessayez.",

  // Notices
  "notice.attachment_unreadable": "Le modèle n’a pas reçu {name} : EYAS ne sait pas lire ce type de fichier.",
  "notice.attachment_unreadable.damaged":
    "Le modèle n’a pas reçu {name} : le fichier semble endommagé. Réenregistrez-le et joignez-le de nouveau.",
  "notice.attachment_unreadable.no_text":
    "Le modèle n’a pas reçu {name} : le fichier ne contient pas de texte. S’il s’agit d’un scan, joignez ses pages en images.",
  "notice.attachment_unreadable.encrypted":
    "Le modèle n’a pas reçu {name} : le fichier est protégé par un mot de passe. Joignez une copie non protégée.",
  "notice.images_omitted": "Ce modèle ne voit pas les images. Images omises : {count}.",
  "notice.model_fallback": "{model} ({provider}) est indisponible ; le modèle par défaut le remplace en attendant.",
  "notice.agent-binding-unavailable": "Le modèle de l’agent n’est pas disponible : un autre le remplace.",
  "notice.not_saved":
    "Cette réponse n’est pas encore enregistrée ({cause}). EYAS réessaie ; vérifiez le disque du serveur.",
  "notice.retrying": "L’appel a échoué. Tentative {attempt} sur {maxAttempts} après {wait}",
  "notice.provider_busy": "{provider} est occupé par d’autres réponses. Celle-ci attend son tour…",
  "notice.embedded_download": "Téléchargement de {model}. Il n’a lieu qu’une fois.",
  "notice.embedded_convert": "Préparation de {model} pour ce serveur…",
  "notice.embedded_load": "Chargement de {model}…",
  "notice.embedded_fallback": "{wanted} n’a pas pu être téléchargé ; {model}, plus petit, répond à sa place.",
  "notice.images_not_taken":
    "Le fournisseur n’accepte pas les images de ce type ou de cette taille. Images omises : {count}.",
  "notice.attachments_left_out":
    "D’anciennes pièces jointes étaient trop lourdes pour être renvoyées. Omises : {count}.",
  "notice.images_refused": "Le fournisseur a refusé les images, qui ont donc été omises : {count}.",
  "notice.auto_routing_unavailable": "Le routage automatique est indisponible ; le modèle de la conversation répond.",
  "notice.failover": "{failedModel} a échoué ; {model} ({provider}) a pris le relais.",
  "notice.compacting": "Les messages précédents sont condensés pour le modèle…",
  "notice.step": "Étape {step} sur {maxSteps} au plus…",
  "notice.tools_unsupported": "{model} ne sait pas utiliser d’outils et a répondu sans eux.",
  "notice.tools_do_not_fit":
    "Les outils ne tiennent pas dans la fenêtre de contexte de {model}, qui a répondu sans eux.",
  "notice.tool_results_shortened": "Des résultats d’outils ont été raccourcis pour le modèle.",
  "notice.memory_recalled": "Notes rappelées de la mémoire : {notes}.",
  "notice.folder_skipped": "Le dossier {path} n’est plus utilisable et a été omis.",
  "notice.context_compacted":
    "Les messages précédents ont été condensés pour le modèle. Toute la conversation reste enregistrée.",
  "notice.budget_waiting": "Le budget est presque épuisé. En attente de la fin d’autres réponses…",
  "notice.budget_warning": "{period} : {spent} dépensés sur un budget de {limit}.",
  "notice.budget_downgrade": "{period} : le budget de {limit} est épuisé, le niveau Rapide a donc répondu.",
  "notice.privacy_masked": "Masqué avant l’envoi au modèle : {types}.",
  "notice.privacy_warning": "Envoyé au modèle sans masquage : {types}.",
  "notice.unknown": "Avis d’EYAS : {code}",
  "notice.no_workspace":
    "Aucun dossier : l’espace de travail ne peut être créé. Vérifiez EYAS_WORKSPACES_DIR ou ajoutez un dossier.",
  "notice.cli_compacted": "La CLI a raccourci son contexte pour l’adapter au modèle.",
  "notice.cli_no_sandbox":
    "{provider} s’exécute sans bac à sable sur ce serveur. EYAS contrôle toujours chaque appel d’outil.",
  "notice.folder_skipped.moved": "Le dossier {path} mène désormais ailleurs et a été écarté. Ajoutez-le à nouveau.",
  "notice.folder_skipped.notFound":
    "Le dossier {path} est introuvable et a été écarté. Restaurez-le, ou retirez-le sous Dossiers.",
  "notice.folder_skipped.folder_not_granted":
    "Le dossier {path} ne vous est plus accordé et a été écarté. Demandez à un admin.",
  "notice.mcp_question": "Le serveur MCP {server} vous a posé une question.",
  "notice.mcp_question_closed": "La question est close.",
  "notice.mcp_tools_left_out": "Certains outils de {server} sont inutilisables : {tools}.",
  "notice.mcp_unavailable": "Le serveur MCP {server} n’est pas connecté : ses outils manquent.",
  "notice.tools_on_demand": "Le modèle charge les {count} outils MCP selon ses besoins.",
  "notice.planning": "Rédaction du plan…",
  "notice.plan_failed": "L’appel pour le plan a échoué : ce tour s’exécute sans plan.",
  "notice.plan_unreadable": "Le modèle n’a pas écrit de plan utilisable : ce tour s’exécute sans plan.",
  "notice.race": "Les modèles sont en course. L’onglet God montre où ils en sont.",
  "notice.child_edited": "Un spécialiste a modifié des fichiers.",
  "notice.steered": "Suspendu ici pour prendre en compte votre message suivant.",

  // The checks of a CLI's isolation
  "cliCheck.approval_lock": "Demande avant chaque outil",
  "cliCheck.check_failed": "Rapport de ce qui est chargé",
  "cliCheck.hooks": "Hooks",
  "cliCheck.imports": "Réglages importés",
  "cliCheck.instructions": "Compétences et instructions",
  "cliCheck.leader": "Processus d’arrière-plan partagé",
  "cliCheck.mcp_servers": "Serveurs MCP",
  "cliCheck.own_memory": "Mémoire propre de la CLI",
  "cliCheck.plugins": "Plugins",
  "cliCheck.tools": "Liste des outils",
  "cliCheck.trusted_folder": "Confiance accordée au dossier",
  "cliCheck.unasked_tool": "Outil exécuté sans approbation",
  "cliCheck.working_folder": "Dossier de travail",
} satisfies typeof english;
