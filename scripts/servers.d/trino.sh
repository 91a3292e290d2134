trino_port=18080
trino_url="trino://dmf@127.0.0.1:$trino_port/memory/default"

trino_install() { conda_install trino 'trino-server=434'; }

# The zone is not UTC, so that no result can lean on it. The rest is tuned for many tiny queries on few cores.
trino_start() {
  local home=$PROGRAMS/trino/opt/trino-server
  mkdir -p "$data/plugin" "$data/catalog"
  ln -s "$home"/plugin/{memory,postgresql} "$data/plugin"
  echo connector.name=memory >"$data/catalog/memory.properties"
  cat >"$data/catalog/postgresql.properties" <<CONF
connector.name=postgresql
connection-url=jdbc:postgresql://127.0.0.1:$postgres_port/postgres
connection-user=dmf
connection-password=dmf-test
CONF
  cat >"$data/config.properties" <<CONF
node.environment=test
node.bind-ip=127.0.0.1
node.internal-address=127.0.0.1
http-server.http.port=$trino_port
http-server.log.enabled=false
discovery.uri=http://127.0.0.1:$trino_port
plugin.dir=$data/plugin
catalog.config-dir=$data/catalog
web-ui.enabled=false
task.concurrency=1
task.info.max-age=10s
query.min-expire-age=30s
CONF
  launch env -C "$data" "$PROGRAMS/trino/bin/java" -Xms2G -Xmx3G -XX:+UseSerialGC -XX:MetaspaceSize=256M \
    -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256M -Djdk.attach.allowAttachSelf=true \
    -Dfile.encoding=UTF-8 -Duser.timezone=Asia/Kathmandu -Dconfig="$data/config.properties" \
    -cp "$home/lib/*" io.trino.server.TrinoServer
  await 180 grep -q 'SERVER STARTED' "$data/log"
}

trino_stop() { terminate; }
