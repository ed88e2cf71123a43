# `python -m scripts.mcp_catalog` starts entries and writes their `started` lines.

- id: filesystem
  started: {"on": "2027-01-02", tools: 14}
  name: Filesystem
  maker: Model Context Protocol
  category: files
  setup: keys
  homepage: https://github.com/modelcontextprotocol/servers/tree/main/src/filesystem
  license: MIT
  command: npx
  args: [-y, "@modelcontextprotocol/server-filesystem@2026.8.31", "{folder}"]
  keys:
    - {name: folder, kind: path, label: {en: Folder, de: Ordner, fr: Dossier}}
  description:
    en: Reads, searches and changes the files in one folder.
    de: Liest, durchsucht und ändert die Dateien eines Ordners.
    fr: Lit, parcourt et modifie les fichiers d’un dossier.
  guide:
    en: Needs Node.js. Name a project folder. Every conversation that has these tools can reach it.
    de: Braucht Node.js. Nenne einen Projektordner. Jede Unterhaltung mit diesen Tools erreicht ihn.
    fr: Nécessite Node.js. Indiquez un dossier de projet. Toute conversation dotée de ces outils y accède.

- id: git
  started: {"on": "2027-01-02", tools: 12}
  name: Git
  maker: Model Context Protocol
  category: devtools
  setup: keys
  homepage: https://github.com/modelcontextprotocol/servers/tree/main/src/git
  license: MIT
  command: uvx
  args: [mcp-server-git@2026.10.19, --repository, "{repository}"]
  keys:
    - {name: repository, kind: path, label: {en: Repository folder, de: Ordner des Repositorys, fr: Dossier du dépôt}}
  description:
    en: Shows the history of one repository, and makes branches and commits.
    de: Zeigt den Verlauf eines Repositorys und legt Branches und Commits an.
    fr: Affiche l’historique d’un dépôt et crée des branches et des commits.
  guide:
    en: Needs uv and git. Name the folder that holds the repository.
    de: Braucht uv und git. Nenne den Ordner, in dem das Repository liegt.
    fr: Nécessite uv et git. Indiquez le dossier qui contient le dépôt.

- id: fetch
  started: {"on": "2027-01-02", tools: 1}
  name: Fetch
  maker: Model Context Protocol
  category: web
  setup: ready
  homepage: https://github.com/modelcontextprotocol/servers/tree/main/src/fetch
  license: MIT
  command: uvx
  args: [mcp-server-fetch@2026.10.24]
  description:
    en: Loads a web page as Markdown.
    de: Lädt eine Webseite als Markdown.
    fr: Charge une page web au format Markdown.
  guide:
    en: Needs uv. It obeys robots.txt and refuses private addresses.
    de: Braucht uv. Er beachtet robots.txt und lehnt private Adressen ab.
    fr: Nécessite uv. Il respecte robots.txt et refuse les adresses privées.

- id: time
  started: {"on": "2027-01-02", tools: 2}
  name: Time
  maker: Model Context Protocol
  category: utility
  setup: ready
  homepage: https://github.com/modelcontextprotocol/servers/tree/main/src/time
  license: MIT
  command: uvx
  args: [mcp-server-time@2026.10.19]
  description:
    en: Tells the time, and converts it between time zones.
    de: Nennt die Uhrzeit und rechnet sie zwischen Zeitzonen um.
    fr: Donne l’heure et la convertit entre fuseaux horaires.
  guide: &needs-uv
    en: Needs uv, and no account. The first start downloads the server.
    de: Braucht uv und kein Konto. Der erste Start lädt den Server herunter.
    fr: Nécessite uv, sans compte. Le premier démarrage télécharge le serveur.

- id: sequential-thinking
  started: {"on": "2027-01-02", tools: 1}
  name: Sequential Thinking
  maker: Model Context Protocol
  category: utility
  setup: ready
  homepage: https://github.com/modelcontextprotocol/servers/tree/main/src/sequentialthinking
  license: MIT
  command: npx
  args: [-y, "@modelcontextprotocol/server-sequential-thinking@2026.8.31"]
  env: {DISABLE_THOUGHT_LOGGING: "true"}
  description:
    en: Lets a model work through a problem in steps that it can revise.
    de: Lässt ein Modell ein Problem in Schritten lösen, die es überarbeiten kann.
    fr: Permet à un modèle de résoudre un problème par étapes révisables.
  guide:
    en: Needs Node.js, and no account. The first start downloads the server.
    de: Braucht Node.js und kein Konto. Der erste Start lädt den Server herunter.
    fr: Nécessite Node.js, sans compte. Le premier démarrage télécharge le serveur.

- id: everything
  started: {"on": "2027-01-02", tools: 13}
  name: Everything
  maker: Model Context Protocol
  category: utility
  setup: ready
  homepage: https://github.com/modelcontextprotocol/servers/tree/main/src/everything
  license: MIT
  command: npx
  args: [-y, "@modelcontextprotocol/server-everything@2026.8.31"]
  description:
    en: Sample tools, resources and prompts for trying MCP out.
    de: Beispiel-Tools, -Ressourcen und -Prompts zum Ausprobieren von MCP.
    fr: Outils, ressources et prompts d’exemple pour essayer MCP.
  guide:
    en: Needs Node.js. One tool prints the server’s variables, so give it no secrets.
    de: Braucht Node.js. Ein Tool gibt die Variablen des Servers aus, gib ihm also keine Geheimnisse.
    fr: Nécessite Node.js. Un outil affiche les variables du serveur, ne lui confiez donc aucun secret.

- id: agent-browser
  started: {"on": "2027-01-02", tools: 56}
  name: Agent Browser
  maker: Vercel
  category: browser
  setup: manual
  homepage: https://github.com/vercel-labs/agent-browser
  license: Apache-2.0
  command: agent-browser
  commandVariable: EYAS_AGENT_BROWSER_BIN
  package: agent-browser@0.41.2
  args: [mcp, --tools, "core,state"]
  description:
    en: Drives a browser to read pages, click and fill in forms.
    de: Steuert einen Browser, um Seiten zu lesen, zu klicken und Formulare auszufüllen.
    fr: Pilote un navigateur pour lire des pages, cliquer et remplir des formulaires.
  guide:
    en: >-
      With Node.js 24, run `npm install -g agent-browser@0.41.2` and `agent-browser install`. If the command is not on
      the PATH, set EYAS_AGENT_BROWSER_BIN. Never use `--tools all`, which includes its own chat.
    de: >-
      Führe mit Node.js 24 `npm install -g agent-browser@0.41.2` und `agent-browser install` aus. Liegt der Befehl nicht
      im PATH, setze EYAS_AGENT_BROWSER_BIN. Nutze nie `--tools all`, denn das enthält einen eigenen Chat.
    fr: >-
      Avec Node.js 24, lancez `npm install -g agent-browser@0.41.2` puis `agent-browser install`. Si la commande n’est
      pas dans le PATH, définissez EYAS_AGENT_BROWSER_BIN. N’utilisez jamais `--tools all`, qui inclut son propre chat.

- id: playwright
  started: {"on": "2027-01-02", tools: 25}
  name: Playwright
  maker: Microsoft
  category: browser
  setup: ready
  homepage: https://github.com/microsoft/playwright-mcp
  license: Apache-2.0
  command: npx
  args: [-y, "@playwright/mcp@0.0.88", --isolated, --headless]
  description:
    en: Drives a browser through the page’s accessibility tree.
    de: Steuert einen Browser über den Barrierefreiheitsbaum der Seite.
    fr: Pilote un navigateur par l’arbre d’accessibilité de la page.
  guide:
    en: Needs Node.js 20 and Chrome. It runs without a window, in a profile that is never saved.
    de: Braucht Node.js 20 und Chrome. Er läuft ohne Fenster, in einem Profil, das nie gespeichert wird.
    fr: Nécessite Node.js 20 et Chrome. Il fonctionne sans fenêtre, dans un profil jamais enregistré.

- id: chrome-devtools
  started: {"on": "2027-01-02", tools: 40}
  name: Chrome DevTools
  maker: Google
  category: devtools
  setup: ready
  homepage: https://github.com/ChromeDevTools/chrome-devtools-mcp
  license: BSD-3-Clause
  command: npx
  args: [-y, chrome-devtools-mcp@1.17.0, --isolated, --headless, --no-usage-statistics, --no-performance-crux,
         --categoryExperimentalWebmcp=true]
  env: {CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: "1"}
  description:
    en: Console, network, performance, Lighthouse and WebMCP. For debugging, not for filling in forms.
    de: Konsole, Netzwerk, Leistung, Lighthouse und WebMCP. Zum Debuggen, nicht zum Ausfüllen von Formularen.
    fr: Console, réseau, performances, Lighthouse et WebMCP. Pour déboguer, pas pour remplir des formulaires.
  guide:
    en: >-
      Needs Node.js 20.19 and a current Chrome. It uses a throwaway profile, with telemetry off. Never give it
      `--autoConnect` or your everyday profile.
    de: >-
      Braucht Node.js 20.19 und ein aktuelles Chrome. Er nutzt ein Wegwerfprofil, ohne Telemetrie. Gib ihm nie
      `--autoConnect` oder dein tägliches Profil.
    fr: >-
      Nécessite Node.js 20.19 et un Chrome récent. Il utilise un profil jetable, sans télémétrie. Ne lui donnez jamais
      `--autoConnect` ni votre profil habituel.

- id: context7
  started: {"on": "2027-01-02", tools: 2}
  name: Context7
  maker: Upstash
  category: docs
  setup: ready
  homepage: https://github.com/upstash/context7
  license: MIT
  command: npx
  args: [-y, "@upstash/context7-mcp@4.7.1"]
  keys:
    - name: CONTEXT7_API_KEY
      required: false
      url: https://context7.com/dashboard
      label: &api-key {en: API key, de: API-Schlüssel, fr: Clé d’API}
  description:
    en: Looks up current documentation for programming libraries.
    de: Schlägt aktuelle Dokumentation zu Programmbibliotheken nach.
    fr: Recherche la documentation à jour des bibliothèques logicielles.
  guide:
    en: Needs Node.js 20.18. Questions go to Context7. A key is optional, and raises the rate limit.
    de: Braucht Node.js 20.18. Fragen gehen an Context7. Ein Schlüssel ist optional und erhöht das Limit.
    fr: Nécessite Node.js 20.18. Les questions partent chez Context7. Une clé, facultative, relève la limite.

- id: aws-docs
  started: {"on": "2027-01-02", tools: 5}
  name: AWS Documentation
  maker: Amazon Web Services
  category: docs
  setup: ready
  homepage: https://awslabs.github.io/mcp/servers/aws-documentation-mcp-server/
  license: Apache-2.0
  command: uvx
  args: [awslabs.aws-documentation-mcp-server@1.2.3]
  env: {FASTMCP_LOG_LEVEL: ERROR}
  description:
    en: Searches and reads the documentation of AWS.
    de: Durchsucht und liest die Dokumentation von AWS.
    fr: Parcourt et lit la documentation d’AWS.
  guide: *needs-uv

- id: brave-search
  started: {"on": "2027-01-02", tools: 8}
  name: Brave Search
  maker: Brave
  category: web
  setup: keys
  homepage: https://github.com/brave/brave-search-mcp-server
  license: MIT
  command: npx
  args: [-y, "@brave/brave-search-mcp-server@2.1.4"]
  keys:
    - {name: BRAVE_API_KEY, label: *api-key, url: "https://api-dashboard.search.brave.com/app/keys"}
  description:
    en: Searches the web, news, images, videos and places.
    de: Sucht im Web, in Nachrichten, Bildern, Videos und Orten.
    fr: Recherche sur le web, dans l’actualité, les images, les vidéos et les lieux.
  guide: &node-and-key
    en: Needs Node.js. Open an account with the maker, create a key there, and paste it here.
    de: Braucht Node.js. Lege beim Hersteller ein Konto und einen Schlüssel an und füge ihn hier ein.
    fr: Nécessite Node.js. Ouvrez un compte chez l’éditeur, créez-y une clé et collez-la ici.

- id: tavily
  started: {"on": "2027-01-02", tools: 5}
  name: Tavily
  maker: Tavily
  category: web
  setup: keys
  homepage: https://github.com/tavily-ai/tavily-mcp
  license: MIT
  command: npx
  args: [-y, tavily-mcp@0.2.22]
  keys:
    - {name: TAVILY_API_KEY, label: *api-key, url: "https://app.tavily.com/home"}
  description:
    en: Searches the web, and extracts the text of pages.
    de: Sucht im Web und liest den Text von Seiten aus.
    fr: Recherche sur le web et extrait le texte des pages.
  guide: *node-and-key

- id: firecrawl
  started: {"on": "2027-01-02", tools: 29}
  name: Firecrawl
  maker: Firecrawl
  category: web
  setup: keys
  homepage: https://github.com/firecrawl/firecrawl-mcp-server
  license: MIT
  command: npx
  args: [-y, firecrawl-mcp@3.26.0]
  keys:
    - {name: FIRECRAWL_API_KEY, label: *api-key, url: "https://www.firecrawl.dev/app/api-keys"}
  description:
    en: Scrapes pages and crawls whole sites.
    de: Liest einzelne Seiten und ganze Websites aus.
    fr: Extrait des pages et explore des sites entiers.
  guide:
    en: Needs Node.js 22. Open a Firecrawl account, create a key there, and paste it here.
    de: Braucht Node.js 22. Lege bei Firecrawl ein Konto und einen Schlüssel an und füge ihn hier ein.
    fr: Nécessite Node.js 22. Ouvrez un compte Firecrawl, créez-y une clé et collez-la ici.

- id: duckdb
  started: {"on": "2027-01-02", tools: 4}
  name: DuckDB
  maker: MotherDuck
  category: data
  setup: keys
  homepage: https://github.com/motherduckdb/mcp-server-motherduck
  license: MIT
  command: uvx
  args: [mcp-server-motherduck@1.1.0, --db-path, "{database}"]
  keys:
    - {name: database, kind: path, label: {en: Database file, de: Datenbankdatei, fr: Fichier de la base}}
  description:
    en: Runs SQL on a DuckDB file.
    de: Führt SQL auf einer DuckDB-Datei aus.
    fr: Exécute du SQL sur un fichier DuckDB.
  guide:
    en: Needs uv. Name an existing file, which is opened read-only. Its SQL can also read other files on this machine.
    de: >-
      Braucht uv. Nenne eine vorhandene Datei; sie wird nur lesend geöffnet. Das SQL kann auch andere Dateien dieses
      Rechners lesen.
    fr: >-
      Nécessite uv. Indiquez un fichier existant, ouvert en lecture seule. Son SQL peut aussi lire d’autres fichiers de
      cette machine.

- id: dbhub
  started: {"on": "2027-01-02", tools: 2}
  name: DBHub
  maker: Bytebase
  category: data
  setup: keys
  homepage: https://github.com/bytebase/dbhub
  license: MIT
  command: npx
  args: [-y, "@bytebase/dbhub@2.1.0", --transport, stdio]
  keys:
    - name: DSN
      label: {en: Connection string, de: Verbindungszeichenfolge, fr: Chaîne de connexion}
  description:
    en: Runs SQL on PostgreSQL, MySQL, MariaDB, SQL Server or SQLite.
    de: Führt SQL auf PostgreSQL, MySQL, MariaDB, SQL Server oder SQLite aus.
    fr: Exécute du SQL sur PostgreSQL, MySQL, MariaDB, SQL Server ou SQLite.
  guide:
    en: >-
      Needs Node.js 22.5. Give a string such as `postgres://user:password@localhost:5432/name`. It can write whatever
      that user can, so choose one who may only read.
    de: >-
      Braucht Node.js 22.5. Gib etwa `postgres://user:password@localhost:5432/name` an. Er darf alles, was dieser
      Benutzer darf; wähle also einen, der nur liest.
    fr: >-
      Nécessite Node.js 22.5. Indiquez par exemple `postgres://user:password@localhost:5432/name`. Il a tous les droits
      de cet utilisateur, choisissez-en donc un en lecture seule.

- id: supabase
  name: Supabase
  maker: Supabase
  category: data
  setup: keys
  homepage: https://github.com/supabase/mcp
  license: Apache-2.0
  command: npx
  args: [-y, "@supabase/mcp-server-supabase@0.13.0", --read-only, "--project-ref={project}"]
  keys:
    - name: SUPABASE_ACCESS_TOKEN
      url: https://supabase.com/dashboard/account/tokens
      label: &token {en: Personal access token, de: Persönliches Zugriffstoken, fr: Jeton d’accès personnel}
    - {name: project, kind: text, label: {en: Project reference, de: Projektreferenz, fr: Référence du projet}}
  description:
    en: Reads the tables and logs of one Supabase project.
    de: Liest die Tabellen und Logs eines Supabase-Projekts.
    fr: Lit les tables et les journaux d’un projet Supabase.
  guide:
    en: Needs Node.js. Create a token, and copy the project’s reference from its dashboard. SQL runs read-only.
    de: Braucht Node.js. Erstelle ein Token und kopiere die Projektreferenz aus dem Dashboard. SQL läuft nur lesend.
    fr: Nécessite Node.js. Créez un jeton et copiez la référence du projet depuis son tableau de bord. SQL en lecture seule.

- id: github
  name: GitHub
  maker: GitHub
  category: devtools
  setup: keys
  homepage: https://github.com/github/github-mcp-server
  license: Hosted service
  licenseKind: proprietary
  transport: http
  url: https://api.githubcopilot.com/mcp/
  keys:
    - {name: token, kind: bearer, label: *token, url: "https://github.com/settings/personal-access-tokens/new"}
  description:
    en: Works with repositories, pull requests and workflows on GitHub.
    de: Arbeitet mit Repositorys, Pull Requests und Workflows auf GitHub.
    fr: Travaille avec les dépôts, les pull requests et les workflows sur GitHub.
  guide:
    en: Create a token for only the repositories and rights that you need, and paste it here.
    de: Erstelle ein Token nur für die nötigen Repositorys und Rechte und füge es hier ein.
    fr: Créez un jeton limité aux dépôts et aux droits nécessaires, puis collez-le ici.

- id: sentry
  name: Sentry
  maker: Sentry
  category: devtools
  setup: keys
  homepage: https://mcp.sentry.dev
  license: Hosted service
  licenseKind: proprietary
  transport: http
  url: https://mcp.sentry.dev/mcp
  oauth: true
  description:
    en: Looks into the errors and traces of your applications.
    de: Untersucht die Fehler und Traces deiner Anwendungen.
    fr: Examine les erreurs et les traces de vos applications.
  guide: &sign-in
    en: Install it, then connect with OAuth on its card and sign in to your account.
    de: Installiere ihn, verbinde ihn dann auf seiner Karte mit OAuth und melde dich bei deinem Konto an.
    fr: Installez-le, puis connectez-le avec OAuth depuis sa carte et identifiez-vous.

- id: notion
  name: Notion
  maker: Notion
  category: productivity
  setup: keys
  homepage: https://developers.notion.com/docs/mcp
  license: Hosted service
  licenseKind: proprietary
  transport: http
  url: https://mcp.notion.com/mcp
  oauth: true
  description:
    en: Searches, reads and edits the pages of a Notion workspace.
    de: Durchsucht, liest und bearbeitet die Seiten eines Notion-Workspace.
    fr: Recherche, lit et modifie les pages d’un espace Notion.
  guide: *sign-in

- id: stripe
  name: Stripe
  maker: Stripe
  category: productivity
  setup: keys
  homepage: https://docs.stripe.com/mcp
  license: Hosted service
  licenseKind: proprietary
  transport: http
  url: https://mcp.stripe.com
  keys:
    - {name: key, kind: bearer, label: *api-key, url: "https://dashboard.stripe.com/apikeys"}
  description:
    en: Works with the customers, payments and invoices of a Stripe account.
    de: Arbeitet mit den Kunden, Zahlungen und Rechnungen eines Stripe-Kontos.
    fr: Travaille avec les clients, les paiements et les factures d’un compte Stripe.
  guide:
    en: Create a restricted key. Its permissions decide what the tools can do.
    de: Erstelle einen eingeschränkten Schlüssel. Seine Rechte bestimmen, was die Tools dürfen.
    fr: Créez une clé restreinte. Ses droits déterminent ce que les outils peuvent faire.

- id: memory
  name: Memory
  maker: Model Context Protocol
  category: memory
  setup: unavailable
  memoryStore: true
  homepage: https://github.com/modelcontextprotocol/servers/tree/main/src/memory
  license: MIT
  command: npx
  args: [-y, "@modelcontextprotocol/server-memory@2026.8.31"]
  description:
    en: A knowledge graph in a file of its own.
    de: Ein Wissensgraph in einer eigenen Datei.
    fr: Un graphe de connaissances dans son propre fichier.
  guide: &import-instead
    en: It would keep a second memory outside EYAS. Import the notes once instead.
    de: Er würde einen zweiten Speicher außerhalb von EYAS halten. Importiere die Notizen stattdessen einmalig.
    fr: Il garderait une seconde mémoire hors d’EYAS. Importez plutôt les notes une seule fois.

- id: qdrant
  name: Qdrant
  maker: Qdrant
  category: memory
  setup: unavailable
  memoryStore: true
  homepage: https://github.com/qdrant/mcp-server-qdrant
  license: Apache-2.0
  command: uvx
  args: [mcp-server-qdrant@0.8.1]
  description:
    en: Stores and finds memories in a vector database.
    de: Speichert und findet Erinnerungen in einer Vektordatenbank.
    fr: Stocke et retrouve des souvenirs dans une base vectorielle.
  guide: *import-instead

- id: obsidian
  name: Obsidian
  maker: cyanheads
  category: memory
  setup: unavailable
  memoryStore: true
  homepage: https://github.com/cyanheads/obsidian-mcp-server
  license: Apache-2.0
  command: npx
  args: [-y, obsidian-mcp-server@3.2.12]
  description:
    en: Reads and writes the notes of an Obsidian vault.
    de: Liest und schreibt die Notizen eines Obsidian-Vaults.
    fr: Lit et écrit les notes d’un coffre Obsidian.
  guide: *import-instead
