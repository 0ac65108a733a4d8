"""The places where drivers, tools, files and code take passwords, and their harmless twins."""

import subprocess
import sys

import pytest

from tests.support.secrets import fill, survives
from websearch_cli.privacy import redact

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
HARMLESS = r"""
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


@pytest.mark.parametrize("template", lines(CONNECTIONS, COMMANDS, FILES, CODE, LABELS))
def test_a_password_is_removed_where_it_is_taken(template):
    for seed in range(3):
        text, value = fill(template, seed)
        redacted = redact(text).text
        assert not survives(value, redacted, template), redacted
        assert redact(redacted).text == redacted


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


@pytest.mark.parametrize(
    "query",
    [
        "fastapi async",
        "reset password windows",
        "design patterns",
        "jwt token in python 3",
        "error: can't find key",
        "git commit --amend",
    ],
)
def test_an_ordinary_query_compiles_no_pattern(query):
    script = (
        "import re, sys; from websearch_cli.privacy import redact;"
        "re.compile = re.search = re.match = re.fullmatch = re.finditer = None;"
        "print(redact(sys.argv[1]).text)"
    )
    run = subprocess.run([sys.executable, "-c", script, query], capture_output=True, text=True)
    assert (run.stdout.strip(), run.stderr) == (query, "")
