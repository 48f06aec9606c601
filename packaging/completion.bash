# Completes commands and flags from the program's own --help, and anything else as a file.
_plimsoll() {
  local word=${COMP_WORDS[COMP_CWORD]} command=() each pattern
  for each in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $each != -* && (${#command[@]} == 0 || ${command[*]} == explain) ]] && command+=("$each")
  done
  pattern='/^(Subc|C)ommands:/,/^$/ s/^  ([a-z-]+).*/\1/p'
  [[ $word == -* ]] && pattern='s/^  (-[a-z],)?(--[a-z-]+).*/\2/p'
  mapfile -t COMPREPLY < <(
    compgen -W "$(plimsoll "${command[@]}" --help 2>/dev/null | sed -nE "$pattern")" -- "$word"
  )
}
complete -o default -F _plimsoll plimsoll
