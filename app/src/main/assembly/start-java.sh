# Starts shardwatch. Both launchers end here, having set $java and $jars.
# shellcheck shell=sh disable=SC2154

# Most of what it writes holds key values.
umask 077
terminals=
[ -t 1 ] && terminals=out
[ -t 2 ] && terminals=$terminals,err

given="${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}"
# What outlives one young collection mostly waits for its slice to end. So survivors get little
# room, and the old heap enough to take several slices between two full collections.
spaces='-XX:InitialSurvivorRatio=8 -XX:MinSurvivorRatio=8 -XX:MinHeapFreeRatio=60'
# A pause of a second does no harm here, and the default collector would take most of a core on a
# large cluster. Java refuses to start with two, so one that the user names stands alone.
case $given in
  *-XX:+Use*GC*) collector= ;;
  *SurvivorRatio* | *HeapFreeRatio*) collector=-XX:+UseParallelGC ;;
  *) collector="-XX:+UseParallelGC $spaces" ;;
esac
# A monitor runs for months beside other programs, so its heap starts small and has a bound.
memory=
case ${1:-} in
  watch | run | demo)
    case $given in
      *-Xms* | *RAMPercentage*) ;;
      *) memory='-Xms64m -XX:MaxRAMPercentage=60 -XX:ErgoHeapSizeLimit=2g -XX:GCTimeRatio=19' ;;
    esac
    # Otherwise glibc keeps freed memory in up to eight pools for each core.
    export MALLOC_ARENA_MAX="${MALLOC_ARENA_MAX:-2}"
    ;;
esac

# Libraries catch an OutOfMemoryError and limp on, so Java itself must end the process. Its option
# to exit gives 3, which here means a finding. A crash without a core or a report gives 1.
export HEAP_HINT='shardwatch: out of memory; give it a larger heap, as with JAVA_OPTS=-Xmx4g'
out_of_heap='-XX:+CrashOnOutOfMemoryError -XX:-CreateCoredumpOnCrash -XX:+SuppressFatalErrorMessage'

# Kafka uses sun.misc.Unsafe. Java 24 warns of that, and Java 17 lacks the option that allows it.
# shellcheck disable=SC2086,SC2016 # These are lists of words, and Java runs the echo.
exec "$java" --enable-native-access=ALL-UNNAMED $out_of_heap \
  -XX:OnOutOfMemoryError='echo "$HEAP_HINT" >&2' -XX:+DisplayVMOutputToStderr \
  -XX:+IgnoreUnrecognizedVMOptions --sun-misc-unsafe-memory-access=allow \
  -Dshardwatch.terminals="$terminals" $collector $memory ${JAVA_OPTS:-} \
  -cp "$jars" io.shardwatch.app.Main "$@"
