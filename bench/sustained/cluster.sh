#!/usr/bin/env bash
# Runs Trips on a standalone Spark cluster on the loopback address, and checks that its master, worker
# and executors are all Breve. Usage: cluster.sh BREVE SPARK-HOME
set -euo pipefail

sources=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
JAVA_HOME=$("$1" --print-home)
export JAVA_HOME SPARK_HOME=$2 SPARK_LOCAL_IP=127.0.0.1
work=$(mktemp -d)
daemons=()
finish() {
  ((${#daemons[@]} == 0)) || kill "${daemons[@]}" || true
  wait
  rm -rf "$work"
}
trap finish EXIT
cd "$work"

fail() {
  tail -n 20 ./*.log >&2
  echo "cluster: $1" >&2
  exit 1
}

# start CLASS READY-TEXT ARGUMENT...
start() {
  local log=${1##*.}.log tries
  "$SPARK_HOME/bin/spark-class" "org.apache.spark.deploy.$1" --host 127.0.0.1 --port 0 --webui-port 0 \
    "${@:3}" >"$log" 2>&1 &
  daemons+=($!)
  for ((tries = 0; tries < 600; tries++)); do
    ! grep -qs "$2" "$log" || break
    sleep 0.1
  done
  grep -q "$2" "$log" || fail "$1 did not start"
  grep -q breve/libjvm.so "/proc/$!/maps" || fail "$1 does not run on Breve"
}

"$JAVA_HOME/bin/javac" -proc:none -nowarn -cp "$SPARK_HOME/jars/*" -d classes "$sources"/{Rounds,Trips}.java
"$JAVA_HOME/bin/jar" cf trips.jar -C classes .
start master.Master "I have been elected leader"
master=$(grep -o -m1 'spark://127.0.0.1:[0-9]*' Master.log)
start worker.Worker "Successfully registered" --cores 2 --memory 2g --work-dir "$work/executors" "$master"
"$SPARK_HOME/bin/spark-submit" --master "$master" --executor-cores 1 --driver-java-options -Dseconds=0 \
  --class Trips trips.jar >driver.log 2>&1 || fail "the job failed"
grep -Eq '^executors \[Breve[^,]*\]$' driver.log || fail "an executor does not run on Breve"
echo "The master, the worker and the executors ran on Breve: $(grep '^round' driver.log)"
