"""Frequent given names and surnames in English, German, French, Italian and Spanish."""

_GIVEN_NAMES = """
    adam alan alex alice amanda amy andrew ann anne anthony barbara ben betty brian carol charles
    chris christopher daniel david deborah donald edward elizabeth emily emma eric frank george
    hannah helen henry jack james jane jason jennifer jessica john joseph joshua karen kate kevin
    laura linda lisa margaret mark mary matthew michael michelle nancy olivia patricia paul peter
    rachel rebecca richard robert ryan sarah sandra scott stephen steven susan thomas tom william
    andrea andreas angelika anja anna birgit christian christina claudia dieter felix florian
    friedrich hans heike heinrich helga jan johann johannes jonas jörg julia jürgen karin karl
    katharina klaus lena lukas markus matthias monika nicole petra sabine sebastian stefan stefanie
    susanne tobias ursula uwe werner wilhelm wolfgang
    alain antoine bernard camille catherine céline chloé christophe claire françois françoise
    isabelle jacques jean julie julien laurent louis louise lucas manon marie martine michel
    nathalie nicolas olivier philippe pierre sophie stéphane sylvie thierry valérie
    alessandro alessandra angela antonio carlo chiara davide elena federico francesca francesco
    giorgio giovanna giovanni giulia giuseppe lorenzo luca luigi marco maria mario matteo paola
    paolo roberto rosa salvatore sara silvia stefano valentina vincenzo vittorio
    alejandro ana carlos carmen cristina diego dolores fernando francisco isabel javier jesús jorge
    josé jose juan lucía luis manuel maría marta miguel pablo pedro pilar rafael sergio sofía teresa
    ahmed ali fatima mehmet mohamed mohammed muhammad olga priya raj wei
"""
_SURNAMES = """
    adams allen anderson baker brown campbell carter clark collins davies davis edwards evans green
    hall harris hill hughes jackson johnson jones kelly king lee lewis martin miller mitchell moore
    morris murphy nelson o'brien parker phillips roberts robinson smith stewart taylor thompson
    turner walker white williams wilson wood wright young
    bauer becker braun fischer fuchs hartmann hoffmann hofmann huber koch köhler könig krause
    krüger lange lehmann maier mayer meier meyer müller mueller neumann richter schäfer schmid
    schmidt schmitt schmitz schneider schröder schulz schulze schwarz wagner weber wolf zimmermann
    bertrand bonnet dubois dupont durand faure fontaine fournier garnier girard lambert lefebvre
    lefèvre leroy mercier moreau morel petit rousseau roux simon vincent
    barbieri bianchi bruno colombo conti costa esposito ferrari fontana gallo giordano greco
    lombardi mancini marino moretti ricci rizzo romano rossi russo
    alonso álvarez díaz diaz fernández fernandez garcía garcia gómez gomez gonzález gonzalez
    gutiérrez hernández hernandez jiménez lópez lopez martín martínez martinez moreno muñoz navarro
    pérez perez ramírez rodríguez rodriguez romero ruiz sánchez sanchez torres
    chen cohen ivanov khan kim kowalski kumar li liu nguyen nowak patel santos shah sharma silva
    singh wang yilmaz zhang
"""
GIVEN_NAMES = frozenset(_GIVEN_NAMES.split())
SURNAMES = frozenset(_SURNAMES.split())

# Patterns for the words of a name, of a person or a place.
CAPITAL = r"[^\W\d_a-zß-ÿ]"
PROPER_WORD = rf"(?![A-Z]{{1,2}}\d){CAPITAL}[\w'’-]{{0,30}}+"
PARTICLE = (
    r"(?:(?:d[aeiou]s?|de(?:i|gli)|del(?:l[aeo]?)?|l[aeo]s?|v[ao]n|der|den|of|el) "
    r"|(?:dell|[dl])['’])"
)
