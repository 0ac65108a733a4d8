"""The places where drivers, tools, files and code take passwords, and their harmless twins."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.secrets import fill, survives
from websearch_cli.privacy import redact, secrets
from websearch_cli.privacy.personal import identifiers
from websearch_cli.privacy.plain import is_plain
from websearch_cli.privacy.redact import rule_applies

CONNECTIONS = r"""
https://app.example.org/callback?state=x&code=<<mixed>><<mixed>>
Server=db;UID=app;PWD=<<lower>>
PWD=<<human>>;UID=app;DSN=warehouse
DSN=x; UID=app; PWD=<<symbols>>; APP=report
Driver=FreeTDS;PWD={<<wild>>};Port=1433
Data Source=.;User Id=u;Password=<<phrase>>;Pooling=no
Data Source=.;User Id=u;Password='<<wild>>'
app:<<lower>>@tcp(db:3306)/shop
app:<<wild>>@tcp(db)/shop
DSN="app:<<human>>@/shop"
svc:<<human>>@db.example.org:3306/shop
jdbc:oracle:oci:scott/<<lower>>@orcl
connect scott/<<lower>>@pdb1
oracledb.connect("app/<<symbols>>@db:1521/free")
jdbc:teradata://h/USER=u,PASSWORD=<<human>>,TMODE=ANSI
jdbc:as400://h;user=u;password=<<lower>>
jdbc:h2:mem:test;USER=sa;PASSWORD=<<letters>>
user=a password=<<symbols>> host=b
mysql://root:<<human>>@/shop?unix_socket=/tmp/s
smtp://me@example.org:<<mixed>>@mail.example.org:587
HostName=h.azure-devices.net;DeviceId=d;SharedAccessKey=<<base64>>
'Authorization' => 'Bearer <<hex>>'
Cookie: theme=dark; sid=<<hex>>
"""
COMMANDS = r"""
rclone config create box sftp host files user me pass <<mixed>>
mysql -uroot -p<<lower>> -e 'show tables'
mysql -u root -p <<human>>
/usr/bin/mysqladmin -u root -p"<<wild>>" ping
mysqladmin -u root password '<<lower>>'
docker exec db sh -c 'mysql -uroot -p<<symbols>>'
os.system("mysqldump -u a -p<<mixed>> shop")
["mysql", "-ua", "-p<<mixed>>"]
["sshpass", "-p", "<<lower>>", "ssh", "h"]
mongodump -u a \<<newline>>  -p <<lower>> \<<newline>>  --db x
sshpass -p <<lower>> rsync -av a b
sshpass -p<<mixed>> ssh h
curl -fsSLu me:<<lower>> h
curl -u 'me:<<wild>>' h
curl -u me:'<<wild>>' h
curl -u :<<hex>> h
curl --proxy-user me:<<human>> h
curl --cert a.p12:<<human>> h
http -a me:<<human>> GET h
keytool -storepass <<lower>>
keytool -genkeypair -keypass <<human>> -alias a
keytool -importkeystore -deststorepass '<<wild>>'
openssl rsa -in k -passin pass:<<lower>>
openssl pkcs12 -password "pass:<<human>>" -in a
openssl passwd -6 <<human>>
redis-cli -a <<lower>> info
redis-server --requirepass <<lower>>
redis-cli --pass <<human>>
echo <<lower>> | docker login --password-stdin
printf '%s' "<<wild>>" | helm registry login h -u me --password-stdin
echo <<hex>> | gh auth login --with-token
docker login -u me --password-stdin <<< <<mixed>>
echo -n 'me:<<human>>' | base64
echo <<human>> | passwd --stdin me
podman login -u me -p <<lower>> quay.io
oc login -u dev -p <<human>> h
oc login --token=<<mixed>>
kubeadm join h:6443 --token <<hex>>
htpasswd -nbB me '<<wild>>'
htpasswd -b users me <<letters>>
bcp t out f -S h -U sa -P<<human>>
sqlplus -s app/<<lower>>
impdp userid=app/<<human>>@db full=y
ldapmodify -x -w <<lower>> -f a.ldif
rpcclient -U 'me%<<human>>' h
lftp -u me,<<human>> h
plink -ssh me@h -pw <<lower>>
net user me <<human>> /add
cmdkey /add:h /user:me /pass:<<lower>>
zip -r -P <<lower>> a.zip d
ssh-keygen -t ed25519 -N '<<phrase>>'
security unlock-keychain -p <<lower>> login.keychain
wpa_passphrase Home <<human>>
rabbitmqctl change_password me '<<wild>>'
Connect-VIServer h -User me -Password <<human>>
'<<human>>' | ConvertTo-SecureString -AsPlainText
gcloud sql users set-password me --password <<lower>>
az vm create --admin-password '<<wild>>'
java -Djavax.net.ssl.trustStorePassword=<<lower>> -jar a.jar
npm config set //h/:_authToken <<uuid>>
isql -v dsn me <<human>>
mc alias set local http://localhost:9000 minio <<human>>
composer config http-basic.example.org me <<hex>>
set DB_PASS=<<human>>
$env:PGPASSWORD = '<<lower>>'
"""
FILES = r"""
[smtp.example.org] me@example.org:<<lower>>
[relay]:2525 me:<<lower>>
machine example.org login me password <<lower>>
default login anonymous password <<human>>
user me<<newline>>password <<mixed>>
localhost:5432:shop:app:<<lower>>
*:*:*:postgres:<<symbols>>
me:$apr1$<<hex>>
<wsse:Password Type="PasswordText"><<lower>></wsse:Password>
<Password><![CDATA[<<symbols>>]]></Password>
<db.password><<human>></db.password>
<key>Password</key><<newline>>  <string><<lower>></string>
<entry key="db.pwd"><<human>></entry>
<property name="password" value="<<wild>>"/>
<user username="t" password="<<lower>>" roles="gui"/>
ParameterKey=DBPassword,ParameterValue=<<human>>
AUTH default <<human>>
connect to sample user me using <<human>>
NEO4J_AUTH=neo4j/<<human>>
Pwd=<<lower>>;Server=a
masterauth <<lower>>
rootpw <<mixed>>
enable secret 5 <<mixed>>
keyPassword "<<lower>>"
ENV DB_PASSWORD <<lower>>
wpa_passphrase=<<lower>>
user = me<<newline>>password = <<lower>>
$dbpass = "<<human>>";
user: me<<newline>>pass: <<lower>>
pwd: <<human>>
CREATE USER a IDENTIFIED BY <<lower>>;
GRANT ALL ON *.* TO a IDENTIFIED BY "<<wild>>"
ALTER USER postgres PASSWORD '<<lower>>'
SET PASSWORD FOR a = PASSWORD('<<lower>>')
CREATE MASTER KEY ENCRYPTION BY PASSWORD = '<<wild>>'
CHANGE MASTER TO MASTER_USER='r', MASTER_PASSWORD='<<lower>>'
"""
CODE = r"""
client.username_pw_set("me", "<<lower>>")
redis.Redis('cache', 6379, 0, '<<lower>>')
bcrypt.compare("<<mixed>>", hash)
AES.new(b'<<mixed>>', AES.MODE_CBC)
server.login('me', '<<lower>>')
imap.login(user, "<<phrase>>")
await client.AuthenticateAsync("me", "<<wild>>");
new UsernamePasswordCredentials("me", "<<lower>>")
new PasswordAuthentication("me", "<<lower>>".toCharArray())
signInWithEmailAndPassword(auth, "me@example.org", "<<human>>")
smtp.PlainAuth("", "me", "<<mixed>>", "h")
conn.simple_bind_s("cn=a,dc=b", "<<lower>>")
new mysqli("h", "me", "<<lower>>", "shop")
pymysql.connect("h", "me", "<<human>>", "shop")
oci_connect('hr', '<<lower>>', 'h/XE')
ftp_login($c, "me", "<<lower>>")
FTP("h", "me", "<<human>>")
ssh.connect(host, 22, "me", "<<mixed>>")
new X509Certificate2("a.pfx", "<<human>>")
hmac.new(key, b"<<hex>>")
jwt.decode(token, "<<mixed>>", algorithms=["HS256"])
btoa("me:<<human>>")
curl_setopt($c, CURLOPT_USERPWD, "me:<<human>>");
.option("password", "<<human>>")
char pass[] = "<<human>>";
#define WIFI_PASSWORD "<<human>>"
Dim password As String = "<<lower>>"
find_element(By.ID, "password").send_keys("<<human>>")
process.env.JWT_SECRET || '<<hex>>'
if (password == "<<human>>")
auth: ['me', '<<human>>']
password <- "<<lower>>"
"""
LABELS = r"""
password: <<letters>>
password: <<lower>> login fails
password = <<letters>>
api_key: <<letters>>
secret: <<lower>>
token=<<letters>>
“password”: “<<human>>”
password%3D<<mixed>>
credentials admin:<<human>> rejected
Kennwort: <<letters>> geht nicht
usuario: ana clave: <<lower>>
the password for user bob is <<human>>
la password è <<mixed>>
login with password <<symbols>> fails
"""
ANYWHERE = r"""
Input should be a valid URL [type=url_parsing, input_value='<<hex>>', input_type=str]
Extra inputs are not permitted [type=extra_forbidden, input_value='<<base64>>', input_type=str]
webhook_secret<<newline>>  Too short [type=string_too_short, input_value='<<hex>>', input_type=str]
ValueError: Invalid header value b'<<base64>>\r\n'
net/http: invalid header field value "<<hex>>\n" for key Authorization
invalid URL escape in mysql//shop:<<human>>@db/shop
Invalid URL 'htps:/me:<<symbols>>@example.org': No host supplied
error: "<<hex>>" is not a valid API key
strconv.Atoi: parsing "<<mixed>><<mixed>>": invalid syntax
bash: <<base64>>: command not found
binascii.Error: Incorrect padding in secret '<<mixed>>'
aws secret key <<base64>>
my mapbox token <<hex>> stopped working
the key <<hex>> is refused by the maps api
temporary password for bob is <<human>>
Initial admin password created. Sign in with: <<symbols>>
Generated password for user admin -> <<mixed>>
[init] root password set to <<human>>
Root Token: <<uuid>>
one-time passcode "<<human>>" has expired
sb = Client('<<hex>>')
Bugsnag.start('<<base64>>')
new Vonage({apiKey: key}, "<<mixed>><<mixed>>")
amplitude.init('<<hex>>')
Geocoder(api_key or '<<hex>>')
Weather("<<hex>>").today()
app.use(cookieParser('<<hex>>'))
getenv('DB_PASSWORD') ?: '<<human>>'
System.getenv().getOrDefault("API_TOKEN", "<<uuid>>")
env::var("JWT_SECRET").unwrap_or("<<symbols>>".into())
config.password ?? '<<human>>'
env('MAIL_PASSWORD', '<<symbols>>')
${ADMIN_PASSWORD:-<<human>>}
${API_TOKEN:=<<hex>>}
flyctl login <<hex>>
neptune login <<uuid>>
pulumi config set --secret dbPass <<human>>
newtool -u me -p <<human>> sync
newtool --api-key <<uuid>> sync
GET https://v6.exchangerate-api.com/v6/<<hex>>/latest/USD 403
wss://rpc.example.org/eth/<<hex>> closed
https://maker.example.org/trigger/x/with/key/<<mixed>><<mixed>>
POST https://example.org/hooks/<<uuid>> 404
curl: (22) https://example.org/feed?key=<<hex>>
rejected,<<base64>>,eu-west-1
HTTP_X_API_KEY => <<hex>>
| smtp_password | <<symbols>> |
TypeError: Headers.append: "<<mixed>><<newline>>" is an invalid header value.
deepl.Translator("<<uuid>>:fx")
algoliasearch('LATENCY123', '<<hex>>')
kubectl create secret generic db --from-literal=pw=<<human>>
rtmp://live.twitch.tv/app/live_123456_<<mixed>> failed to connect
define('DB_PASSWORD', 'supersecret<<lower>>');
process.env.SESSION_SECRET || '<<phrase>>'
session({ secret: '<<phrase>>' })
wifi password <<human>> not accepted on ubuntu
jwt <<symbols>> fails
AssertionError: expected '<<hex>>' to equal undefined (process.env.API_KEY)
using <<human>> as the password for root
FormatException: The input '<<base64>>' is not a valid Base-64 string
nmcli dev wifi connect Home password <<human>>
SecretID: <<uuid>>
E: Failed to fetch https://dl.example.org/<<hex>>/org/deb 401 Unauthorized
"""
HARMLESS = r"""
${DB_PASSWORD:?required}
${API_TOKEN?not set} ${SECRET_KEY:+yes} ${DB_PASSWORD:-$OTHER_PASSWORD}
gitlab-ci-token:$CI_JOB_TOKEN@gitlab.com
https://gitlab-ci-token:$CI_JOB_TOKEN@gitlab.com/a/b.git
deploy-token:${TOKEN}@registry.example.org/v2
PASSWORD=%1
fields = ("password", "first_name")
os.getenv("TOKEN_TYPE", "bearer")
The client '550e8400-e29b-41d4-a716-446655440000' does not have authorization
Cipher.getInstance("AES/CBC/PKCS5Padding")
password_encryption = scram-sha-256
Error 111 connecting to redis-7c9f8d6b5-xk2lp:6379
cipher ECDHE-RSA-AES256-GCM-SHA384 not supported
certificate signed by unknown authority "R3X1TestCA"
password: "%env(DB_PASSWORD)%"
user.password || "not set"
GET https://example.org/v1/orders/9fceb02d0ae598e95dc970b74767f193 403
if not info(name, token=token).private:
ERC20 token 0xdAC17F958D2ee523a2206206994597C13D831ec7 transfer reverted
client.open_by_key("1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms")
set DB_PASSWORD=%~2
IDENTIFIED BY 'new_password'
ALTER USER app WITH PASSWORD 'NewPassword'
WHERE password = :password
token for user 550e8400-e29b-41d4-a716-446655440000 has expired
invalid token, correlation id: 550e8400-e29b-41d4-a716-446655440000
secret scanning alert in commit 9fceb02d0ae598e95dc970b74767f19372d61af8
https://docs.google.com/document/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit
https://api.spotify.com/v1/tracks/4cOdK2wGLETKBW3PvgPWqT
reset password Outlook2016
password authentication failed for user "Report2024"
key fingerprint is SHA256:uNiVztksCsDhcc0u9e8BujQXVUpKZIDTMczCvj3tD2s
client.get_bucket("media-2024-eu1")
[python] site:stackoverflow.com
[vue.js] is:answer lifetime
[eslint] plugin:react/recommended failed to load
list[int] lang:python
https://example.org/errors?code=ERR_HTTP2_STREAM_CLOSED_EARLY
user input pass validation
https://example.org/articles/s1?code=1f0e2a7c-55b1-4c1e-9a3b-77aa01c2d3e4
ssh -p 2222 me@host
mkdir -p out
sshpass -e ssh -p 2222 me@host
sshpass -f file scp -P 22 a b
sshpass -p not working
mysql -u root -p shop < dump.sql
mysql -P 3306 -p -h db2
mysql -u root -p && mkdir -pv out
docker run --name mongo -p 27017:27017 mongo
docker login fails, docker run -p 8080:80 nginx
docker login -u me --password-stdin < token.txt
echo $TOKEN | docker login --password-stdin
echo "$PASS" | sudo -S ls
keytool -storepass option explained
keytool -storepass:env STORE -list
redis-cli -a warning insecure
openssl rsa -passin env:KEY -passout file:pw.txt
psql --no-password shop
-W, --password      force the prompt
arn:aws:secretsmanager:*:*:secret:prod-db-1
ACCESS_TOKEN = "accessToken"
login microsoftonline.com/oauth2 redirect
PASS src/app2.test.js
pg_dump --password --host db
ansible-playbook --ask-pass site.yml
ansible-playbook --ask-become-pass playbook2
curl -u "$USER:$TOKEN" -k https://example.org
curl -u user:password example
docker build --secret id=npmrc,src=.npmrc .
aws s3api get-object --key reports/2024/q1.csv
htpasswd -c /etc/nginx/.htpasswd alice2
htpasswd bcrypt vs sha256 apache2
net use error 1219 windows10
vault login -method=ldap username=bob2
sqlplus / as sysdba
actions/checkout@v4 and npm:react@18.2.0 and node:20-alpine3@sha256:9fceb02d
mailto:john1984@example.org from:anna2000@example.org
@types/node@20.1.0 github.com/a/b2@latest
org.slf4j:slf4j-api:jar:1.7.36:compile
main.c:1234:12:error:expected
PWD=/home/runner/work OLDPWD=/tmp
proxy_pass: backend1 bypass=rule22 low_pass=butter2
login page password manager
user forgot password windows11
bacteria identified by sequencing
password: required
password: SecretStr
forgot password: help
Password: authentication failed
password: hashedPassword,
password: this.state.password
sandbox_token = _derive(_effective(api), nonce)
token = base64.b64encode(os.urandom(24)).decode()
api_key = cfg.keys[provider_2].strip()
secret = hashlib.sha256(seed+salt).hexdigest()
password = args.password or getpass.getpass()
password = input("Password: ").strip()
next_token = tokens[i+1]
auth_token = auth_token_v2
pad_token = "<|endoftext|>"
token: &mut Token
server.login(user, password)
login("username", "password")
connect(button, "clicked()", this, "onClick()")
socket.connect("tcp://127.0.0.1:5555")
jwt.encode(payload, key, "HS256")
createHmac("sha256", secret)
<password>${env.PASSWORD}</password>
<token>identifier</token>
https://example.org/docs/api-keys?sort_key=name2&code=200
"""


def lines(*blocks):
    return [line for block in blocks for line in block.strip().split("\n")]


@pytest.mark.parametrize("template", lines(CONNECTIONS, COMMANDS, FILES, CODE, LABELS, ANYWHERE))
def test_a_password_is_removed_where_it_is_taken(template):
    for seed in range(3):
        text, value = fill(template, seed)
        redacted = redact(text).text
        assert not survives(value, redacted, template), redacted
        assert redact(redacted).text == redacted


@pytest.mark.parametrize(
    "error",
    [
        "ValueError: invalid literal for int() with base 10: '{}'",
        "curl: (6) Could not resolve host: {}",
        'FATAL: database "{}" does not exist',
        "java.net.UnknownHostException: {}",
    ],
)
def test_a_key_that_an_error_echoes_in_place_of_a_name_is_removed(error):
    key = "MTX6T5bC6O3hDpHJanr4VjXi"
    assert key not in redact(error.format(key)).text
    assert key in redact(f"request id {key} not found").text


def test_secrets_in_their_real_context_are_removed():
    templates = Path(__file__).with_name("secrets_in_context.txt").read_text("utf-8").splitlines()
    cases = [(template, *fill(template)) for template in templates if template[:2] != "##"]
    assert [
        text for template, text, value in cases if survives(value, redact(text).text, template)
    ] == []


@pytest.mark.parametrize("text", lines(HARMLESS))
def test_what_only_resembles_a_password_stays(text):
    assert redact(text).text == text


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("sshpass -p tiger ssh -p 2222 pi hangs", "sshpass -p '' ssh -p 2222 pi hangs"),
        ("keytool -storepass tiger -list", "keytool -storepass -list"),
        ("mysql -u root -ptiger shop slow", "mysql -u root -p shop slow"),
        ("app:tiger@tcp(db:3306)/shop", "app@tcp(db:3306)/shop"),
        ("Server=db;UID=app;PWD=tiger;Port=1", "Server=db;UID=app;PWD;Port=1"),
        ("server.login('me', 'tiger') 535", "server.login('me', '') 535"),
        ("echo tiger | docker login --password-stdin", "echo | docker login --password-stdin"),
        ("machine a.org login me password tiger curl", "machine a.org login me password '' curl"),
        ("host=db user=app password=my_secret x", "host=db user=app password x"),
        ("app --password=topSecret fails", "app --password fails"),
        ("port: 1\npassword: sunshine\nhost: db", "port: 1\npassword\nhost: db"),
    ],
)
def test_only_the_password_goes(text, rest):
    assert redact(text) == (rest, ["password"])


def test_an_ordinary_query_loads_no_rule_and_a_likely_one_compiles_no_pattern():
    script = """
import re, sys
from websearch_cli.privacy import environment_secrets, redact
re.compile = re.search = re.match = re.fullmatch = re.finditer = re.findall = None
keys = environment_secrets({"MY_TOKEN": "Kq3v8Lm0xZt"})
for query in ("fastapi async", "design patterns in Python 3", "error: can't find module"):
    redact(query, own_keys=keys)
redact("https://docs.python.org:443/3/library/asyncio-task.html", "credentials")
print([name for name in sys.modules if name.startswith("websearch_cli.privacy.secrets")])
for query in ("reset password windows", "jwt token in python 3", "git commit --amend"):
    redact(query, own_keys=keys)
"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (run.stdout.strip(), run.stderr) == ("[]", "")


def test_no_rule_is_skipped_for_plain_words(monkeypatch):
    """A rule that can match plain words must have one of its words among the cues in `plain`."""
    words = {
        phrase
        for rule in (*secrets.RULES, *identifiers.RULES)
        for phrase in (*rule.cues, *re.findall("[A-Za-z ]{3,}", getattr(rule, "pattern", "")))
    }
    texts = [f"{lead}{word.strip()} me walrus x" for word in words for lead in ("", "create a ")]
    texts += [text.replace(" me ", " ") for text in texts]
    plain = list(filter(is_plain, texts))
    monkeypatch.setattr(sys.modules[redact.__module__], "is_plain", lambda text: False)
    assert len(plain) > 100
    assert [text for text in plain if redact(text).kinds] == []


@pytest.mark.parametrize(
    "url",
    ["https://me:walrus@example.org/a", "https://example.org/key/AB12C-D3E4F-G5H6J-K7L8M-N9P2Q"],
)
def test_a_url_of_short_parts_may_still_hold_a_secret(url):
    assert redact(url, "credentials").kinds


def test_cues_only_save_time():
    """Whatever a rule finds, its cues and its precheck must let it look for."""
    texts = [fill(line)[0] for line in lines(CONNECTIONS, COMMANDS, FILES, CODE, LABELS, ANYWHERE)]
    missed = [
        (text, rule.cues)
        for text in texts
        for rule in secrets.RULES
        if not rule_applies(rule, text.lower()) and any(rule.find(text))
    ]
    assert missed == []
