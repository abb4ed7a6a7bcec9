#!/usr/bin/env bash
# A C compiler whose second kernel crashes as it loads, and whose fourth has another constant. The third
# and the fifth are the best schedule again, in a new worker. $COUNT is a file that counts them.
echo >> "$COUNT"
case $(wc -l < "$COUNT") in
2) fault='__attribute__((constructor)) static void crash(void) { __builtin_trap(); }' ;;
4) for file; do [[ $file == *.c ]] && sed -i 's/1234/4321/g' "$file"; done ;;
esac
echo "${fault-}" > "$COUNT.h"
exec cc -O0 -include "$COUNT.h" "$@"
