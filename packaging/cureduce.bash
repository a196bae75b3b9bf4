# shellcheck shell=bash
# Options come from --help, so they cannot go out of date.
_cureduce() {
    local current=${COMP_WORDS[COMP_CWORD]} subcommands="log show export resume patch triage capture" words='' subcommand=()
    [[ " ${COMP_WORDS[*]:1:COMP_CWORD-1} " != *" -- "* ]] || return 0
    [[ $COMP_CWORD == 1 || " $subcommands " != *" ${COMP_WORDS[1]} "* ]] || subcommand=("${COMP_WORDS[1]}")
    if [[ $current == -* ]]; then
        words=$("$1" "${subcommand[@]}" --help | grep -oE -- '--[a-z][a-z-]+' | sort -u)
    elif [[ $COMP_CWORD == 1 && -n $current ]]; then
        words=$subcommands
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _cureduce cureduce
