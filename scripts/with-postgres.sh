#!/bin/sh
# Runs a command beside a throwaway PostgreSQL cluster on a free loopback port.
#
#   scripts/with-postgres.sh cargo test -- --include-ignored
#
# The command gets TEST_POSTGRES_URL, and TEST_POSTGRES_CTL: a pg_ctl for this cluster.
set -eu
[ $# -gt 0 ] || { echo "usage: $0 COMMAND [ARGUMENT...]" >&2; exit 2; }

# Debian keeps the server's programs off the PATH.
initdb=$(command -v initdb || find /usr/lib/postgresql -name initdb 2>/dev/null | sort -V | tail -n 1)
[ -n "$initdb" ] || { echo "PostgreSQL is not installed: apt-get install postgresql" >&2; exit 1; }
programs=$(dirname "$initdb")

# In /tmp, which the postgres user can enter: the server refuses to run as root.
folder=$(mktemp -d /tmp/postgres.XXXXXX)
as_owner=
if [ "$(id -u)" = 0 ]; then
    chown postgres "$folder"
    as_owner="runuser -u postgres --"
fi
cat >"$folder/ctl" <<END
#!/bin/sh
cd / && exec $as_owner "$programs/pg_ctl" --pgdata "$folder/data" --log "$folder/log" --wait --silent "\$@"
END
chmod +x "$folder/ctl"
trap '"$folder/ctl" stop --mode immediate 2>/dev/null || true; rm -rf "$folder"' EXIT
trap 'exit 130' INT TERM HUP

port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
(cd / && $as_owner "$initdb" --pgdata "$folder/data" --username test --auth trust \
    --encoding UTF8 --no-locale --no-sync >/dev/null)
cat >>"$folder/data/postgresql.conf" <<END
listen_addresses = '127.0.0.1'
port = $port
unix_socket_directories = ''
max_connections = 300
fsync = off
END
"$folder/ctl" start || { cat "$folder/log" >&2; exit 1; }

# Debian installs pgbouncer, which some tests start, in /usr/sbin.
export PATH="$PATH:/usr/sbin"
TEST_POSTGRES_URL="postgres://test@127.0.0.1:$port/postgres" TEST_POSTGRES_CTL="$folder/ctl" "$@"
