_wsearch_offer() {
  case $1 in
    'wsearch')
      offered=(search paa fetch config usage cache tool skill mcp open) ;;
    'wsearch -')
      offered=(--version --completion -n --num-results -p --provider --merge --country --language --location --freshness --site --exclude-site --news --safe --page --next -i --interactive --no-pager --content --also --within --max-requests --allow-private --sanitize --no-sanitize --keep --max-tokens --batch --column --sheet --encoding --keep-columns -o --output --force --resume --dry-run --no-cache --timeout -v --verbose --format --json --raw --help) ;;
    'wsearch --completion =')
      offered=(bash zsh fish) ;;
    'wsearch -n ='|'wsearch --num-results ='|'wsearch --country ='|'wsearch --language ='|'wsearch --location ='|'wsearch --site ='|'wsearch --exclude-site ='|'wsearch --page ='|'wsearch --also ='|'wsearch --within ='|'wsearch --max-requests ='|'wsearch --keep ='|'wsearch --max-tokens ='|'wsearch --column ='|'wsearch --sheet ='|'wsearch --encoding ='|'wsearch --timeout ='|'wsearch search'|'wsearch search -n ='|'wsearch search --num-results ='|'wsearch search --country ='|'wsearch search --language ='|'wsearch search --location ='|'wsearch search --site ='|'wsearch search --exclude-site ='|'wsearch search --page ='|'wsearch search --also ='|'wsearch search --within ='|'wsearch search --max-requests ='|'wsearch search --keep ='|'wsearch search --max-tokens ='|'wsearch search --column ='|'wsearch search --sheet ='|'wsearch search --encoding ='|'wsearch search --timeout ='|'wsearch paa'|'wsearch paa --max-requests ='|'wsearch paa --country ='|'wsearch paa --language ='|'wsearch paa --location ='|'wsearch paa --keep ='|'wsearch paa --max-tokens ='|'wsearch paa --column ='|'wsearch paa --sheet ='|'wsearch paa --encoding ='|'wsearch paa --timeout ='|'wsearch fetch'|'wsearch fetch -q ='|'wsearch fetch --query ='|'wsearch fetch --also ='|'wsearch fetch --find ='|'wsearch fetch --section ='|'wsearch fetch --offset ='|'wsearch fetch --keep ='|'wsearch fetch --max-tokens ='|'wsearch fetch --timeout ='|'wsearch config show'|'wsearch config path'|'wsearch config check'|'wsearch config check --timeout ='|'wsearch usage'|'wsearch usage --days ='|'wsearch cache info'|'wsearch cache clear'|'wsearch tool schema'|'wsearch tool call --max-tokens ='|'wsearch tool call --timeout ='|'wsearch tool markers'|'wsearch tool markers --max-calls ='|'wsearch tool markers --max-tokens ='|'wsearch tool markers --timeout ='|'wsearch skill show'|'wsearch skill install'|'wsearch mcp')
      offered=() ;;
    'wsearch -p ='|'wsearch --provider ='|'wsearch search -p ='|'wsearch search --provider ='|'wsearch paa -p ='|'wsearch paa --provider ='|'wsearch config set providers =')
      offered=(searxng brave scavio serper tavily exa keenable github github-repos sourcegraph stackoverflow hackernews context7) ;;
    'wsearch --freshness ='|'wsearch search --freshness =')
      offered=(day week month year) ;;
    'wsearch --safe ='|'wsearch search --safe ='|'wsearch paa --safe ='|'wsearch config set safe =')
      offered=(off moderate strict) ;;
    'wsearch --batch ='|'wsearch -o ='|'wsearch --output ='|'wsearch search --batch ='|'wsearch search -o ='|'wsearch search --output ='|'wsearch paa --batch ='|'wsearch paa -o ='|'wsearch paa --output ='|'wsearch fetch -o ='|'wsearch fetch --output =')
      offered=('<files>') ;;
    'wsearch --format ='|'wsearch search --format ='|'wsearch paa --format =')
      offered=(table text json csv markdown) ;;
    'wsearch search -')
      offered=(-n --num-results -p --provider --merge --country --language --location --freshness --site --exclude-site --news --safe --page --next -i --interactive --no-pager --content --also --within --max-requests --allow-private --sanitize --no-sanitize --keep --max-tokens --batch --column --sheet --encoding --keep-columns -o --output --force --resume --dry-run --no-cache --timeout -v --verbose --format --json --raw --help) ;;
    'wsearch paa -')
      offered=(--depth --max-requests -p --provider --country --language --location --safe --sanitize --no-sanitize --keep --max-tokens --batch --column --sheet --encoding --keep-columns -o --output --force --resume --dry-run --no-cache --timeout -v --verbose --format --json --help) ;;
    'wsearch paa --depth =')
      offered=(1 2 3) ;;
    'wsearch fetch -')
      offered=(-q --query --also --find --outline --section --full --links --no-links --map --render --via --offset --allow-private --sanitize --no-sanitize --keep --max-tokens -o --output --force --resume --no-pager --no-cache --timeout -v --verbose --format --json --help) ;;
    'wsearch fetch --via =')
      offered=(scavio tavily exa keenable) ;;
    'wsearch fetch --format =')
      offered=(table text json markdown) ;;
    'wsearch config')
      offered=(show get set unset path check) ;;
    'wsearch config -'|'wsearch config show -')
      offered=(--all --json --help) ;;
    'wsearch config get'|'wsearch config set'|'wsearch config unset')
      offered=(providers num_results country language safe exclude_sites sanitize timeout max_tokens contact cache.ttl cache.page_ttl cache.paa_ttl cache.max_mb state_dir budget.daily budget.monthly fetch.allow_private fetch.allow_ranges fetch.fallback fetch.browser fetch.browser_sandbox scavio.api github.private searxng.api_key searxng.base_url searxng.price searxng.rate searxng.concurrency searxng.cache_ttl brave.api_key brave.base_url brave.price brave.rate brave.concurrency brave.cache_ttl scavio.api_key scavio.base_url scavio.price scavio.rate scavio.concurrency scavio.cache_ttl serper.api_key serper.base_url serper.price serper.rate serper.concurrency serper.cache_ttl tavily.api_key tavily.base_url tavily.price tavily.rate tavily.concurrency tavily.cache_ttl exa.api_key exa.base_url exa.price exa.rate exa.concurrency exa.cache_ttl keenable.api_key keenable.base_url keenable.price keenable.rate keenable.concurrency keenable.cache_ttl github.api_key github.base_url github.price github.rate github.concurrency github.cache_ttl sourcegraph.api_key sourcegraph.base_url sourcegraph.price sourcegraph.rate sourcegraph.concurrency sourcegraph.cache_ttl stackoverflow.api_key stackoverflow.base_url stackoverflow.price stackoverflow.rate stackoverflow.concurrency stackoverflow.cache_ttl hackernews.api_key hackernews.base_url hackernews.price hackernews.rate hackernews.concurrency hackernews.cache_ttl context7.api_key context7.base_url context7.price context7.rate context7.concurrency context7.cache_ttl) ;;
    'wsearch config get -'|'wsearch cache info -'|'wsearch cache clear -')
      offered=(--json --help) ;;
    'wsearch config set -'|'wsearch config unset -'|'wsearch config path -'|'wsearch cache -'|'wsearch tool -'|'wsearch skill -'|'wsearch skill show -'|'wsearch mcp -')
      offered=(--help) ;;
    'wsearch config set sanitize =')
      offered=(secrets all off) ;;
    'wsearch config set fetch.allow_private ='|'wsearch config set fetch.browser_sandbox ='|'wsearch config set github.private =')
      offered=(true false) ;;
    'wsearch config set fetch.fallback =')
      offered=(browser scavio tavily exa keenable) ;;
    'wsearch config set scavio.api =')
      offered=(v2 v1) ;;
    'wsearch config check -')
      offered=(--timeout -v --verbose --json --help) ;;
    'wsearch usage -')
      offered=(--days --json --help) ;;
    'wsearch cache')
      offered=(info clear) ;;
    'wsearch tool')
      offered=(schema call markers) ;;
    'wsearch tool schema -')
      offered=(--for --strict --help) ;;
    'wsearch tool schema --for =')
      offered=(generic openai openai-responses anthropic gemini mcp) ;;
    'wsearch tool call')
      offered=(web_search people_also_ask web_fetch) ;;
    'wsearch tool call -')
      offered=(--max-tokens --timeout --help) ;;
    'wsearch tool markers -')
      offered=(--prompt --max-calls --max-tokens --timeout --help) ;;
    'wsearch skill')
      offered=(show install) ;;
    'wsearch skill install -')
      offered=(--project --force --help) ;;
    *) return 1 ;;
  esac
}

# Sets $offered, given the words before the cursor and then the one under it.
_wsearch_find() {
  local place=wsearch previous=
  while [ $# -gt 1 ]; do
    if _wsearch_offer "$place $previous ="; then :
    elif _wsearch_offer "$place $1"; then place="$place $1"
    elif [ "$place" = wsearch ] && [ "${1#-}" = "$1" ]; then place="wsearch search"
    fi
    [ "$1" = "=" ] || previous=$1  # Bash makes a word of the = in --format=json.
    shift
  done
  case $1 in --*=*) previous=${1%%=*} ;; esac
  offered=()
  _wsearch_offer "$place $previous =" && return
  case $1 in
    -*) _wsearch_offer "$place -" ;;
    *) _wsearch_offer "$place" ;;
  esac
}

_wsearch() {
  local offered current=${COMP_WORDS[COMP_CWORD]#=} listed=
  _wsearch_find "${COMP_WORDS[@]:1:COMP_CWORD-1}" "$current"
  if [ "$offered" = "<files>" ]; then
    compopt -o default 2>/dev/null
    COMPREPLY=()
    return
  fi
  case $current in *,*) listed=${current%,*}, ;; esac
  COMPREPLY=($(compgen -P "$listed" -W "${offered[*]}" -- "${current##*,}"))
}

complete -F _wsearch wsearch
