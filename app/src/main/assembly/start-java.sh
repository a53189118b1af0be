# Starts shardwatch. Both launchers end here, having set $java and $jars.
# shellcheck shell=sh disable=SC2154

# Most of what it writes holds key values.
umask 077
terminals=
[ -t 1 ] && terminals=out
[ -t 2 ] && terminals=$terminals,err

given="${JAVA_OPTS:-} ${JAVA_TOOL_OPTIONS:-} ${JDK_JAVA_OPTIONS:-} ${_JAVA_OPTIONS:-}"
# A pause of a second does no harm here, and the default collector would take most of a core on a
# large cluster. Java refuses to start with two, so one that the user names stands alone.
case $given in
  *-XX:+Use*GC*) collector= ;;
  *) collector=-XX:+UseParallelGC ;;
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

# Kafka uses sun.misc.Unsafe. Java 24 warns of that, and Java 17 lacks the option that allows it.
# shellcheck disable=SC2086 # These are lists of words.
exec "$java" --enable-native-access=ALL-UNNAMED -XX:+ExitOnOutOfMemoryError \
  -XX:+IgnoreUnrecognizedVMOptions --sun-misc-unsafe-memory-access=allow \
  -Dshardwatch.terminals="$terminals" $collector $memory ${JAVA_OPTS:-} \
  -cp "$jars" io.shardwatch.app.Main "$@"
