"""How command-line programs take passwords. Data only; `commands` applies it."""

# Programs, and their options that take a password. How an option takes it:
#   -p       as the next word, or joined to the option
#   -p+      only joined to the option
#   -u:      after a user name and this character, which may also be `%` or `,`
# Long options that name a password, such as --password, need no entry.
_OPTIONS = {
    # Databases
    "mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlshow mysqlpump mysqlbinlog mysqlslap "
    "mysqlsh mysql_upgrade mariadb mariadb-dump mariadb-admin mariabackup xtrabackup": "-p+",
    "mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat mongotop": "-p",
    "cqlsh cypher-shell beeline mydumper myloader mycli hdbsql cbq couchbase-cli": "-p",
    "sqlcmd osql bcp isql tsql mssql-cli": "-P",
    "redis-cli redis-benchmark valkey-cli keydb-cli": "-a",
    "nodetool": "-pw",
    "vsql": "-w",
    "influx": "-p -t",
    "etcdctl": "--user:",
    # HTTP and files
    "curl": "-u: -U: --user: --proxy-user: -E: --cert: --oauth2-bearer",
    "http https xh httpie": "-a: --auth:",
    "ab": "-A: -P:",
    "lftp": "-u,",
    "ncftp ncftpget ncftpput": "-p",
    "smbclient rpcclient smbget smbcacls smbtree samba-tool net": "-U% --user%",
    "7z 7za 7zz rar unrar": "-p+ -hp+",
    "zip unzip": "-P",
    # Remote access and directories
    "sshpass rdesktop evil-winrm vncdo smbmap": "-p",
    "plink pscp psftp putty": "-pw",
    "xfreerdp xfreerdp3 wfreerdp": "/p: /gp:",
    "psexec psexec64": "-p",
    "cmdkey": "/pass:",
    "schtasks": "/rp /p",
    "ipmitool": "-P",
    "racadm": "-p",
    "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldapmodrdn ldapcompare": "-w",
    "ldappasswd": "-w -s -a",
    "slappasswd": "-s",
    "kadmin": "-w -pw",
    "useradd usermod": "-p",
    "snmpwalk snmpget snmpset snmpbulkwalk snmpgetnext snmptable snmptrap": "-A -X -c",
    # Keys and certificates
    "openssl": "-k -K",
    "keytool": "-new",
    "ssh-keygen": "-N -P",
    "signtool": "/p -p",
    "certutil": "-p",
    "pk12util": "-W -K",
    "security": "-p -P -w",
    "altool": "-p",
    # Messaging
    "mosquitto_pub mosquitto_sub mosquitto_rr": "-P",
    "rabbitmqadmin": "-p",
    "swaks": "-ap",
    "sendemail": "-xp",
    # Registries and clouds. `login` stands for docker, podman, helm, az, oc, cf and the like.
    "login": "-p",
    "twine": "-p",
    "skopeo buildah podman": "--creds: --src-creds: --dest-creds:",
    "nuget": "-k",
    "codecov doctl": "-t",
}
PASSWORD_OPTIONS = {
    program: tuple(options.split())
    for programs, options in _OPTIONS.items()
    for program in programs.split()
}
# Programs whose `-p` is something else, and that often run inside one of the above.
OTHER_PROGRAMS = frozenset(("ssh", "scp", "sftp", "rsync", "ssh-copy-id", "mkdir", "cp", "psql"))
