"""Words that say nothing of what a text is about, without their accents."""

_ENGLISH = """
    about above after again all also always am an and another any anything are aren as at be because been before being
    below best between both but by can cannot could couldn did didn do does doesn doing don done down during each else
    even ever few for from get give go going good got great had has have having he hello help her here hers hey hi him
    his how if in into is isn it its just know let like likes ll make many may me might more most much must my myself
    need never no nor not now of off ok okay on once one only or other our ours out over own please re really same say
    shall she should show so some something still such sure tell than thank thanks that the their them then there these
    they thing things think this those through to too under until up us use used user uses using ve very want wants was
    wasn way we well were what when where whether which while who whom whose why will with without won would write yes
    yet you your yours
"""
_GERMAN = """
    aber alle allem allen aller alles als auch auf aus bei beim bin bis bist bitte da damit danke dann das dass dein
    deine dem den denn der des dich die dies diese diesem diesen dieser dieses dir doch dort du durch ein eine einem
    einen einer eines er es etwas euch fur gibt gut hab habe haben hallo hast hat hatte hier ich ihm ihn ihnen ihr ihre
    im immer ist ja jetzt kann kannst kein keine keinen konnen konnte mal man mehr mein meine meinem meinen meiner
    meines mich mir mit mochte muss nach nein nicht nichts noch nur nutzer ob oder ohne schon schreib schreibe sehr sein
    seine sich sie sind soll sollte uber um und uns unser unsere unter viel vom von vor wann war waren warum weil welche
    welchen welcher welches wenn wer werde werden wie wieder wir wird wo wurde zu zum zur
"""
_FRENCH = """
    ai alors au aussi aux avec avez avoir avons bien bonjour ca ce cela ces cet cette chez combien comme comment dans de
    dois donc ecris elle elles en encore est et ete etre eux faire fait faut il ils je la le les leur leurs lui ma mais
    merci mes moi mon ne non nos notre nous ont ou oui par pas peu peut peux plait plus pour pourquoi qu quand que quel
    quelle quelles quels qui quoi sa salut sans se ses si sont sous suis sur ta te tes toi ton tous tout toute tres tu
    un une utilisateur veux vos votre vous
"""

ENGLISH = frozenset(_ENGLISH.split())
STOPWORDS = ENGLISH.union(_GERMAN.split(), _FRENCH.split())
# Chinese has no spaces, so these end a word as a space would.
HAN_PARTICLES = "的了是我你您他她它们們吗嗎呢吧在和也都很这這那什么麼哪请請私何"
