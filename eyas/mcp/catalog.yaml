# `scripts/mcp_catalog.py` starts entries and writes their `started` lines.

- id: memory
  name: Memory
  maker: Model Context Protocol
  category: memory
  setup: unavailable
  memoryStore: true
  homepage: https://github.com/modelcontextprotocol/servers/tree/main/src/memory
  license: Apache-2.0 AND MIT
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
