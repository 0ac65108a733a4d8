import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.scripts.benchmarks import redaction as benchmark
from tests.support.data import needs_data
from tests.support.secrets import ALNUM, FORMATS, token
from tests.support.server import Reply
from tests.support.services import key_of
from tests.support.world import stored_bytes
from websearch_cli import sanitize_query
from websearch_cli.privacy import redact, took_most

SURROUNDINGS = [
    "why is {} refused",
    'curl -H "X-Key: {}" https://api.example.org',
    '{{"value": "{}", "n": 1}}',
    "export SOME_NAME={}\nDEBUG=1",
    "AuthError: Incorrect key provided: {}.",
    "https://example.org/x?k%3D{}&page=2",
    "first line\\n{}",
]
PEM = "-----{} RSA PRIVATE" + " KEY-----"
OPAQUE = token(7, ("", ALNUM, 40))[0]
NAMED = [
    ("postgres://app:{}@db:5432/x refused", "s3cr@t/pw"),
    ("redis://:{}@cache", "1234#abcd"),
    ("https://{}@example.org/a.git", OPAQUE),
    *(
        (f"{name}={{}}", OPAQUE)
        for name in ("API_KEY_PROD", "SECRET_KEY_JWT", "password1", "DB_PW")
    ),
    *(
        ("DB_PASSWORD={}", value)
        for value in ("Summer.Time", "TOPHIDDEN", "Abc(def)9x", "It's9Zq,k2=w")
    ),
    ('const apiKey: string = "{}"', OPAQUE),
    ('password            = """{}"""', "tiger"),
    ("password: |\n  {}", OPAQUE),
    ("Incorrect API key provided: {}", OPAQUE),
    ("- name: DB_PASSWORD\n  value: {}", "hunter2"),
    ('<add key="ApiKey" value="{}"/>', OPAQUE),
    ("define('DB_PASSWORD', '{}')", "hunter22"),
    ('Header.Set("X-Api-Key", "{}")', OPAQUE),
    ('get(url, auth=("bob", "{}"))', "tiger"),
    ("curl -su bob:{} x", "tiger"),
    ('curl -b "sid={}"', OPAQUE),
    ("sqlcmd -U sa -P {}", "tiger"),
    ("DB_PASSWORD={} next", "p@ss&w0rd;x"),
    ("DB_PASSWORD={}", "mySecretPassword"),
    ("password={} login fails", "marlinfish"),
    ("Server=db;Pwd={};Port=1", "Tr0ub4dor"),
    ('{{"password": "{}", "user": "x"}}', "correct horse battery"),
    ('{{\\"client_secret\\":\\"{}\\"}}', OPAQUE),
    ("connect(password='{}')", "tiger"),
    ('os.environ["API_KEY"] = "{}"', "abcdefghijkl"),
    ("password: {}\nport: 1", "hunter2"),
    ("aws_secret_access_key = {}", f"{OPAQUE[:20]}/{OPAQUE[20:]}"),
    ("GET /x?access_token={}&page=2", OPAQUE),
    ("AccountName=a;AccountKey={};", f"{OPAQUE}=="),
    ("-H 'Authorization: Bearer {}' fails", OPAQUE),
    ("{{'Authorization': 'Basic {}'}}", "dXNlcjpwYXNz"),
    ("-H 'X-Api-Key: {}'", OPAQUE),
    ("Cookie: session={}; theme=dark", OPAQUE),
    ("curl -u admin:{} https://example.org", "letmein"),
    ("mysql -u root -p{} shop", "Sup3rS3"),
    ("cli login --password {}", "hunter22"),
    ("CREATE USER a IDENTIFIED BY '{}'", "tiger"),
    ("<password>{}</password>", "tiger"),
    ("my password is {} why", "Hunter2024!"),
    ("confg set brave.api_key {}", OPAQUE),
    ("https://hooks.slack.com/services/{}", f"T000/B000/{OPAQUE}"),
    (f"{PEM.format('BEGIN')}\n{{}}\nAb==\n{PEM.format('END')} bad format", OPAQUE),
    (f"{PEM.format('BEGIN')}\\n{{}}", OPAQUE),
]
PERSONAL = [
    ("email", "mail {} bounces", "jürgen.o'neil+x@mail.example.co.uk"),
    ("phone", "sms to {} fails", "+49 (0)30 1234567"),
    ("phone", "phone={}", "4155552671"),
    ("phone", "Bob,{},NY", "+14155552671"),
    ("email", "?to={}", "john.doe%40example.org"),
    ("birth_date", '"date_of_birth": "{}"', "1990-01-02"),
    ("address", "{}", "Berliner Str. 12-14, 10115 Berlin"),
    ("phone", "who is {}", "(415) 555-0132"),
    ("card", "declined {} 12 28", "4111 1111 1111 1111"),
    ("card", "amex {}", "3782-822463-10005"),
    ("iban", "send to {} with sepa", "DE89 3704 0044 0532 0130 00"),
    ("iban", "is {} valid", "BE68 5390 0754 7034"),
    ("iban", "{}", "nl91abna0417164300"),
    ("national_id", "{}", "219-09-9999"),
    ("national_id", "{}", "12345678Z"),
    ("national_id", "passport number: {}", "X1234567"),
    ("ip_address", "timeout to {}:443", "93.184.216.34"),
    ("ip_address", "[{}]:443", "2a00:1450:4001:81b::200e"),
    ("user_name", 'File "/home/{}/app.py"', "marta"),
    ("user_name", "C:\\Users\\{}\\AppData", "Ann Lee"),
    ("address", "plumber near {} today", "221B Baker Street, London NW1 6XE"),
    ("address", "Miete {}", "Hauptstraße 12a, 10115 Berlin"),
    ("address", "loyer {}", "12 rue de la Paix"),
    ("address", "affitto {}", "Via Giuseppe Verdi, 10"),
    ("address", "piso en {}", "Calle de Alcalá 45"),
    ("birth_date", "geboren am {} Rente", "12.03.1961"),
    ("birth_date", "born on {}", "March 3rd, 1980"),
    ("serial_number", "numéro de série : {}", "C02XK1ZJJG5H"),
    ("case_reference", "Aktenzeichen {} Frist", "12 O 345/24"),
    ("name", "me llamo {} y busco", "Lucía de Vega"),
]
HARMLESS = [
    "react@17.0.2 CVE-2024-3094 0x80070005 cout << x",
    "git show 9fceb02d0ae598e95dc970b74767f19372d61af8 on 127.0.0.1:5432 or 10.0.0.1",
    "password=None token=tok.eos_token max_tokens=1000 key=lambda",
    "connect(user=user, password=password, token=os.environ['TOKEN'])",
    "login(password=pw) api_key=get_key() secret=settings.SECRET_KEY",
    'api_key="YOUR_API_KEY" password=$DB_PASS token=${TOKEN} password=<password> secret=****',
    "Authorization: Bearer token missing; Basic authentication; Unexpected token: punc",
    "FATAL: password authentication failed. Password: required",
    "postgres://user:password@localhost:5432/db http://localhost:3000/@vite/client",
    "sk-learn-pipeline-tutorial-2024 git@github.com:a/b.git icon@2x.png",
    "upgrade to 2.12.7.1 at 2024-03-01 12:30:45, id 1709296245123, std::vector::at",
    "550e8400-e29b-41d4-a716-446655440000 in /home/runner/work via Python 3",
    f"{PEM.format('BEGIN')} vs OPENSSH",
    "jwt token: ExpiredSignatureError, token: Option<String>, password: varchar(255)",
    "const token = req.headers.authorization?.split(' ')[1]; existingSecret: postgres-credentials",
    "credentials: HTTPAuthorizationCredentials; PASSWORD=os.getenv('X') PASSWORD_FILE=/run/pw1",
    "docker run mysql -p3306:3306 -u 1000:1000 curlimages/curl",
    "/sk-hynix-HBM3E-production-2024 /BSA_Compliance_Report_2024_final ?page_token=CAoQAA12",
    "fields = ['password', 'address1_line'] getPassword('Enter it') PASSWORD=$PW",
    "Windows 10 Network Drive, chmod 0755 0644 0600, serial 115200 baud",
    "kernel 5.15.153.1 smartphone error 2147942405",
]


@pytest.mark.parametrize("form", FORMATS, ids=lambda form: form[0])
def test_vendor_tokens_are_removed_wherever_they_are_pasted(form):
    for seed, surrounding in enumerate(SURROUNDINGS * 5):
        secret, body = token(seed, form)
        found = redact(surrounding.format(secret))
        assert found.kinds
        assert body[:8] not in found.text
        assert body[-8:] not in found.text


@pytest.mark.parametrize(("surrounding", "value"), NAMED, ids=[s[:24] for s, _ in NAMED])
def test_named_secrets_are_removed_whole(surrounding, value):
    text = redact(surrounding.format(value)).text
    assert value[:4] not in text
    assert value[-4:] not in text
    assert redact(text).text == text


@pytest.mark.parametrize(("kind", "surrounding", "value"), PERSONAL)
def test_personal_data_goes_at_level_all(kind, surrounding, value):
    text = surrounding.format(value)
    found = redact(text, "all")
    assert (found.text.split(), found.kinds) == (surrounding.format("").split(), [kind])
    assert redact(text, "credentials").text == text
    if kind not in ("email", "card"):
        goes_by_default = kind in ("iban", "national_id", "user_name")
        assert redact(text).kinds == ([kind] if goes_by_default else [])


@pytest.mark.parametrize("text", HARMLESS)
def test_a_programmers_query_is_unchanged(text):
    assert sanitize_query(text) == text


def test_the_words_around_a_secret_stay():
    text = "PGPASSWORD=hunter2 psql postgres://app:hunter2@db/x connection refused"
    assert redact(text) == ("PGPASSWORD psql postgres://app@db/x connection refused", ["password"])


@pytest.mark.parametrize(
    ("text", "most"),
    [
        ("plumber 221B Baker Street", True),
        ("call +49 30 1234567", True),
        ("cheap emergency plumber 221B Baker Street", False),
        (f"{token(1)[0]} refused", False),
        (f"{PEM.format('BEGIN')}\n{OPAQUE}\n{OPAQUE}\n{PEM.format('END')} bad format", False),
        ("nothing private", False),
    ],
    ids=range(6),
)
def test_losing_most_words_is_noticed(text, most):
    assert took_most(text, redact(text, "all")) is most


def test_the_language_narrows_the_rules():
    assert sanitize_query("Via Python 3", "en") == "Via Python 3"
    assert sanitize_query("pizza Via Roma 3", "it") == "pizza"


def test_keep_exempts_only_what_it_covers(wsearch, web):
    secret = token(1)[0]
    run = wsearch(
        "--json",
        "--sanitize",
        "--keep",
        "8.8.8.8",
        "--keep",
        secret[:5],
        f"dns 8.8.8.8 9.9.9.9 {secret}",
    )
    assert (web.seen[0].query, len(run.json["redacted"])) == ("dns 8.8.8.8", 2)


def test_own_keys_go_at_every_level_even_when_echoed(wsearch, web, enable, home):
    enable("serper")
    key = key_of("serper")
    web.script["serper"] = [Reply({"organic": [{"link": "https://a.example", "title": key}]})]
    run = wsearch("-v", "--no-sanitize", "--keep", key, f"is {key[:9]}\u200b{key[9:]} valid")
    assert web.seen[0].query == "is valid"
    assert key.encode() not in (run.out + run.err).encode() + stored_bytes(home)


@pytest.mark.parametrize(
    "flags", ["--json", "--format text", "--format table", "--format csv", "--raw", "--dry-run"]
)
def test_every_format_reports_the_kind(wsearch, flags):
    run = wsearch(*flags.split(), "login password=hunter2")
    assert "password" in (run.json["redacted"] if flags == "--json" else run.err)


def test_a_query_left_empty_is_not_sent(wsearch, web):
    assert (wsearch(token(1)[0]).code, web.seen) == (2, [])


PIECES = [s.format(v) for s, v in NAMED] + [s.format(v) for _, s, v in PERSONAL] + HARMLESS
FRAGMENTS = st.sampled_from([piece for text in PIECES for piece in (text, *text.split())])
MIXTURES = st.lists(
    FRAGMENTS | st.sampled_from(" \n=:\"'@.-") | st.text(max_size=5), max_size=10
).map("".join)


@given(MIXTURES, st.sampled_from(["secrets", "all"]))
def test_running_it_twice_changes_nothing_more(text, level):
    once = redact(text, level).text
    assert redact(once, level) == (once, [])


@given(before=MIXTURES, after=MIXTURES, seed=st.integers(0, 10_000))
def test_a_planted_secret_is_removed_from_any_text(before, after, seed):
    secret, body = token(seed)
    assert body[4:16] not in redact(f"{before} {secret} {after}").text


@pytest.mark.parametrize("seed", range(6))
def test_a_planted_secret_reaches_no_wire_output_or_disk(wsearch, web, enable, home, seed):
    enable("scavio")
    secret, body = token(seed)
    text = SURROUNDINGS[seed].format(secret).replace('"', "").replace("\n", " ") + " help"
    web.script["scavio"] = lambda seen: Reply({}, 400) if seed % 2 else None
    runs = [
        wsearch("search", "-v", "--", text),
        wsearch("paa", "-v", "--", text),
        wsearch("--batch", "-", stdin=text),
        wsearch("tool", "call", "web_search", f'{{"query": "{text}"}}'),
        wsearch("tool", "markers", stdin=f'CALL:search("{text}")'),
        wsearch("fetch", "--allow-private", "--json", f"{web.url}/x?k={secret}"),
        wsearch("usage", secret),
        wsearch("q", "--country", secret),
        wsearch("q", f"--token={secret}"),
    ]
    assert web.seen
    assert body[:12].encode() not in repr((runs, web.seen)).encode() + stored_bytes(home)


@needs_data
def test_the_measured_shares_hold():
    for kind, (gone, total) in benchmark.removed(benchmark.sentences()).items():
        assert gone / total >= benchmark.KINDS[kind], kind
    for level, most in benchmark.MOST_ALTERED.items():
        lines, total = benchmark.altered(level)
        assert len(lines) / total <= most, lines
