"""Names and addresses go, and the topic of the query stays."""

import pytest

from websearch_cli.privacy import redact

EVERYDAY = """
5 best road bikes under 1000
10 Best Road Trips In Europe
add 3 new tests in unit 2
8 mile road history
6 great street food markets
2 TB Portable Drive review
3 Point Way Switch
12 volt drive motor
4 Star Hotel Times Square
2019 Land Rover Off Road package
top 10 wall street movies
flat 6 engine sound
Dr. Oetker Pizza Rezept
Dr. Seuss birthday activities
Mr. Coffee descaling instructions
Miss Marple books in order
Madame Tussauds prices
Frau Antje Käse
Señor Frog's Cancún menú
Sig. Bonaventura fumetto
Campingplatz 5 Sterne Ostsee
Wanderweg 12 Harz
Arbeitsplatz 4.0 Definition
Weltrangliste Platz 1 Tennis
Bremsweg 50 berechnen
Marktplatz 2025 Weihnachtsmarkt
Einbahnstraße 2 Spuren
corso Excel 2019 gratis
corso Photoshop 2 livello
corso Java 17
corso sicurezza 16 ore
install via Conda 4
deploy via Docker 24
aggiornare via Windows 11
Via Appia 3 giorni a piedi
tavolo largo 90
3 cours Python gratuits
5 place assise voiture
4 chemin de table mariage
plaza 2 oposiciones
camino portugués 7 etapas
paseo marítimo 3 km
Office 365 2019 2021 difference
dossier 2025-2026 bourse
"""


@pytest.mark.parametrize("text", EVERYDAY.strip().split("\n"))
def test_an_everyday_query_is_unchanged(text):
    assert redact(text, "all") == (text, [])


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Frau Schmidt Elterngeld Antrag", "Frau Elterngeld Antrag"),
        ("Herr Klaus Obermoser Rente Antrag", "Herr Rente Antrag"),
        ("Termin bei Dr. Obermoser Hausarzt Absage", "Termin bei Hausarzt Absage"),
        ("Frau Dr. Weber Praxis Urlaub", "Frau Dr. Praxis Urlaub"),
        ("Ich heiße Anna Obermoser Elterngeld Antrag", "Elterngeld Antrag"),
        ("letter to Mrs. Ngozi Okonkwo about rent", "letter to Mrs. about rent"),
        ("my landlord Mr J. Okonkwo kept the deposit", "my landlord Mr kept the deposit"),
        ("Sra. García López Pensión Viudedad", "Sra. Pensión Viudedad"),
        ("rendez-vous chez Mme Kerbrat annuler", "rendez-vous chez Mme annuler"),
    ],
)
def test_a_name_goes_without_the_topic(text, rest):
    assert redact(text, "all") == (rest, ["name"])


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("via Roma 10", ""),
        ("farmacia via roma 10 orari", "farmacia orari"),
        ("affitto via Tiburtina 210 Roma", "affitto Roma"),
        ("corso Vittorio Emanuele 5 parcheggio", "parcheggio"),
        ("abito in corso Lodi 8 ztl", "abito in ztl"),
        ("Lindenweg 4 Grundsteuer Bescheid", "Grundsteuer Bescheid"),
        ("Hauptstraße 12, 10115 Berlin Mietspiegel Wohnung", "Mietspiegel Wohnung"),
        ("Am Markt 5, 28195 Bremen Parken", "Parken"),
        ("42 elm street parking permit", "parking permit"),
        ("plumber near 17 mill road", "plumber near"),
        ("tax 1600 Oak Lane, Apt 4, Springfield, IL 62704 Appeal Form", "tax Appeal Form"),
        ("2010 Oak Avenue, Springfield, IL 62704 zoning", "zoning"),
        ("9 Oak Road, Planning Permission", ", Planning Permission"),
        ("8 place Bellecour 69002 Lyon loyer", "loyer"),
        ("calle mayor 5 alquiler", "alquiler"),
    ],
)
def test_an_address_goes_without_the_topic(text, rest):
    assert redact(text, "all") == (rest, ["address"])


@pytest.mark.parametrize(
    ("kind", "surrounding", "value"),
    [
        ("user_name", 'File "/home/{}/shop/app.py", line 3', "marta"),
        ("user_name", "ENOENT: open '/Users/{}/.npmrc'", "j.okonkwo"),
        ("email", "DETAIL: Key (email)=({}) already exists.", "marta@example.com"),
        ("email", "Duplicate entry '{}' for key", "j.o@firm.co.uk"),
        ("email", "User {} does not have permission", "marta@firm.de"),
        ("email", "550 5.1.1 {} mailbox full", "marta@firm.de"),
        ("email", "git config user.email {}", "marta@firm.de"),
        ("card", "declined {} why", "4539 1488 0343 6467"),
        ("card", '{{"number": "{}"}}', "5295830164729181"),
        ("card", "amex {}", "3714-962817-30458"),
    ],
)
def test_what_goes_by_default(kind, surrounding, value):
    found = redact(surrounding.format(value))
    assert (found.text.split(), found.kinds) == (surrounding.format("").split(), [kind])


@pytest.mark.parametrize(
    "text",
    [
        "is billing@paypal-mail.com legit?",
        '"marta@firm.de" site:github.com',
        "Error: invalid address user@example.com",
        "ssh deploy@build.firm.de fails: timeout",
        "Error: postgres://app@db.firm.de/shop refused",
        "no matching cipher: aes256-gcm@openssh.com",
        "card 4242 4242 4242 4242 declined",
        "cards 4000000000009995 5555555555554444 378282246310005 5105105105105100",
        "order id 4539148803436467 missing",
        "GET /home/index.html 404 in /home/ec2-user/app",
        "Mrs. Smith, 42 Elm Street, +49 30 1234567, 93.184.216.34",
    ],
)
def test_what_stays_by_default(text):
    assert redact(text) == (text, [])
