# shellcheck shell=bash
# Completion for graft. Commands, options and functions come from the program itself; anything else is a file.

_graft() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command=${COMP_WORDS[1]} choices
  if ((COMP_CWORD == 1)); then
    choices="--help --version $(graft --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
  elif [[ $previous == --from || $previous == --to ]]; then
    choices="csv json jsonl tsv xlsx xml"
  elif [[ $word == -* ]]; then
    choices=$(graft "$command" --help 2>/dev/null | grep -oE -e '--[a-z-]+' | sort -u)
  elif [[ $command == functions ]]; then
    choices=$(graft functions | sed -n 's/^  \([A-Za-z0-9]*\)(.*/\1/p')
  else
    return
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _graft graft
