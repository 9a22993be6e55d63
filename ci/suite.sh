# shellcheck shell=bash disable=SC2034
# Functions and variables for the scripts that run integration-tests/. Source it after lib.sh.

shopt -s inherit_errexit

LIB=$ROOT/integration-tests/target/lib
SUITES_JAR=$ROOT/integration-tests/target/suites.jar
# The libraries that every suite needs, as a list for --jars.
TEST_JARS=$LIB/bowyer-synthetic-flights.jar,$LIB/assertj-core.jar,$LIB/awaitility.jar,$LIB/hamcrest.jar
TEST_JARS+=,$LIB/junit-platform-console-standalone.jar
# In a short run, the optimizing JIT compiler costs more time than it saves.
SHORT_RUN_JVM_OPTIONS="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"

export SPARK_CONF_DIR=$ROOT/integration-tests/conf SPARK_LOCAL_DIRS=$WORK/spark
export BOWYER_WORK_DIRECTORY=$WORK BOWYER_HDF5_SAMPLE=$WORK/sample.h5
export BOWYER_JUNIT_ARGUMENTS="execute --disable-banner --disable-ansi-colors --details=testfeed --fail-if-no-tests --select-class"
# The last arguments of spark-submit, except for the name of the suite's class.
read -ra JUNIT_LAUNCHER <<<"$BOWYER_JUNIT_ARGUMENTS"
JUNIT_LAUNCHER=(--class org.junit.platform.console.ConsoleLauncher "$SUITES_JAR" "${JUNIT_LAUNCHER[@]}")

server_pids=()
clean_up() {
  if ((${#server_pids[@]})); then
    kill "${server_pids[@]}" 2>/dev/null || true
    wait "${server_pids[@]}" || true
  fi
  rm -rf "$WORK"
}
trap clean_up EXIT

# start_server NAME COMMAND...: runs a server until the script exits, with its output in $WORK/NAME.log.
start_server() {
  "${@:2}" >"$WORK/$1.log" 2>&1 &
  server_pids+=($!)
}

find_free_port() {
  python -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

# wait_for_port NAME PORT: waits until a server from start_server accepts connections.
wait_for_port() {
  for _ in {1..240}; do
    (: <"/dev/tcp/127.0.0.1/$2") 2>/dev/null && return
    sleep 0.5
  done
  cat "$WORK/$1.log" >&2
  fail "Server $1 is not listening on port $2 after 120 s"
}

# Builds missing or stale jars, sets SPARK_HOME and FORMAT_JARS, and writes $BOWYER_HDF5_SAMPLE.
prepare_spark() {
  python_env
  SPARK_HOME=$(python -c 'import pyspark; print(pyspark.__path__[0])')
  export SPARK_HOME PYSPARK_PYTHON=python
  FORMAT_JARS=$(format_jar arinc429)
  FORMAT_JARS+=,$(format_jar hdf5)
  FORMAT_JARS+=,$(module_jar sdk-core/parquet)
  if [[ ! -f $SUITES_JAR || $(find integration-tests/src/main/java examples/streaming/src -newer "$SUITES_JAR") ]]; then
    mvn -B -q -Pproduction -DskipTests -pl integration-tests -am package
  fi
  python integration-tests/src/main/python/write_hdf5.py "$BOWYER_HDF5_SAMPLE" 200000
}

# submit_application [SPARK_OPTION]... APPLICATION [ARGUMENT]...
submit_application() {
  "$SPARK_HOME/bin/spark-submit" --driver-java-options "$SHORT_RUN_JVM_OPTIONS" \
    --conf "spark.sql.warehouse.dir=$WORK/warehouse" "$@"
}

# run_suite CLASS [SPARK_OPTION]...: runs a JUnit class in a driver that has the packaged formats.
run_suite() {
  submit_application --jars "$FORMAT_JARS,$TEST_JARS" "${@:2}" "${JUNIT_LAUNCHER[@]}" "dev.bowyer.integration.$1"
}
