"""How much of its checklist a prompt covers, judged by cue words in English, German and French. No model is asked."""

import re
from typing import Literal, TypeAlias

from eyas.record import Record

Task: TypeAlias = Literal["general", "coding", "research", "analysis", "writing", "agentic", "files"]
# A message's task, or a standing prompt.
Subject: TypeAlias = Task | Literal["agent", "project"]
Point: TypeAlias = Literal[
    "goal", "context", "format", "constraints", "success", "audience", "tone", "sources", "stack", "inputs", "role"
]

CHECKLISTS: dict[Subject, tuple[Point, ...]] = {
    "general": ("goal", "context", "format", "constraints"),
    "coding": ("goal", "stack", "constraints", "success", "format"),
    "research": ("goal", "context", "sources", "constraints", "format"),
    "analysis": ("goal", "inputs", "context", "success", "format"),
    "writing": ("goal", "audience", "tone", "format", "constraints"),
    "agentic": ("goal", "context", "constraints", "success", "format"),
    "files": ("goal", "inputs", "format", "constraints"),
    "agent": ("role", "goal", "constraints", "tone", "format"),
    "project": ("goal", "context", "audience", "constraints"),
}
# As the coach is told them.
MEANINGS: dict[Point, str] = {
    "goal": "what is to be done",
    "context": "the background and why it matters",
    "format": "the form and length of the result",
    "constraints": "limits, and what to avoid",
    "success": "how to tell that the result is right",
    "audience": "who it is for",
    "tone": "tone and style",
    "sources": "which sources count, and how to cite them",
    "stack": "the language, versions and files concerned",
    "inputs": "which data or files to use",
    "role": "the role and its responsibilities",
}
# Each is the beginning of a word; with `$`, a whole word. `_` stands for a space.
_CUES: dict[Point, str] = {
    "goal": """goal task objective purpose write creat build fix explain summar analy compar review translat
        list$ find$ implement add$ draft design extract describ refactor help answer research investigat
        plan$ make$ how$ what$ why$
        ziel aufgabe zweck schreib erstell bau beheb erklär fass vergleich prüf übersetz finde entw beschreib hilf
        beantwort recherch wie$ was$ warum objectif tâche but$ écri cré constru corrig expliq résum tradui trouv rédig
        décri aid répond comment$ pourquoi""",
    "context": """context background because since$ so_that currently we$ our$ i_am i'm my$ kontext hintergrund weil$
        damit derzeit wir$ unser ich_bin mein parce afin$ actuellement nous$ notre$ nos$ je_suis mon$ ma$ mes$""",
    "format": """format table bullet json markdown csv paragraph sentence words$ heading outline diff$ numbered output
        tabelle stichpunkt absatz absätz satz$ sätze wörter gliederung ausgabe liste puces phrase mots$ titres""",
    "constraints": """must$ only$ never avoid don't do_not without$ at_most at_least no_more limit constraint keep$ muss
        müssen nur$ nie$ niemals vermeid kein ohne$ höchstens mindestens maxim doit$ doivent seulement uniquement jamais
        évit sans$ au_plus au_moins contrainte""",
    "success": """test criteri verif done_when accept success expect pass$ passes kriteri fertig_wenn erfolg erwart
        überprüf critère vérif réussi attendu terminé""",
    "audience": """audience reader customer client beginner expert colleague manager student users$ team zielgruppe
        publikum leser kund anfänger einsteiger kolleg nutzer public$ lecteur débutant collègue utilisateur équipe""",
    "tone": """tone style voice formal informal friendly neutral casual concise polite ton$ stil förmlich freundlich
        sachlich locker höflich knapp formel amical neutre concis poli$""",
    "sources": "source cite citation reference peer-review links$ quelle zitier zitat beleg référence",
    "stack": r"""python typescript javascript java$ rust$ golang sql$ react node$ php$ ruby swift kotlin bash$ html css$
        framework library version repo bibliothe langage \w{1,60}\.(?:py|ts|tsx|js|rs|go|java|c|cpp|cs|rb|sh)$""",
    "inputs": """attach file data csv$ spreadsheet document image screenshot pdf$ below$ following anhang angehängt
        datei daten dokument bild folgend joint fichier donnée capture ci-dessous suivant""",
    "role": "you_are you're act_as role responsib du_bist sie_sind rolle zuständig tu_es vous_êtes rôle responsab",
}
_PATTERNS = {
    point: re.compile(rf"\b(?:{'|'.join(cues.split()).replace('_', ' ').replace('$', chr(92) + 'b')})")
    for point, cues in _CUES.items()
}
# A few cue words in a row are no prompt, so a short one cannot score high.
WORDS_PER_POINT = 2.5


class Quality(Record, frozen=True):
    # From 0 to 10.
    score: int
    gaps: list[Point]


def assess(prompt: str, subject: Subject) -> Quality:
    words, checklist = prompt.lower().replace("\u2019", "'").split(), CHECKLISTS[subject]
    text = " ".join(words)
    gaps = [point for point in checklist if not _PATTERNS[point].search(text)]
    covered = 1 + 9 * (1 - len(gaps) / len(checklist))
    return Quality(round(min(covered, 1 + len(words) / WORDS_PER_POINT)) if words else 0, gaps)
