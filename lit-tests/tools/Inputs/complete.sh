# Prints what bash offers for the last word of each line.
while read -r -a COMP_WORDS; do
  [[ ${COMP_WORDS[-1]} != _ ]] || COMP_WORDS[-1]=
  command=${COMP_WORDS[0]} COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
  source <("$command" --completions bash)
  function=$(complete -p "$command" | sed 's/.*-F \([^ ]*\).*/\1/')
  "$function" "$command" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
  echo "$command: ${COMPREPLY[*]}"
done <<END
terrace-opt --canon
terrace-run in.mlir --ben
terrace-run --target c
terrace-compile --emit _
terrace-translate --imp
terrace-tune --bud
terrace-fuzz --dry
terrace-reduce --te
END
