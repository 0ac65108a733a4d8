function __wsearch_offer
    switch $argv[1]
        case 'wsearch'
            echo 'search paa fetch config usage cache tool skill mcp open'
        case 'wsearch -'
            echo '--version --completion -n --num-results -p --provider --merge --country --language --location --freshness --site --exclude-site --news --safe --page --next -i --interactive --no-pager --content --also --within --max-requests --allow-private --sanitize --no-sanitize --keep --max-tokens --batch --column --keep-columns -o --output --force --resume --dry-run --no-cache --timeout -v --verbose --format --json --raw --help'
        case 'wsearch --completion ='
            echo 'bash zsh fish'
        case 'wsearch -n =' 'wsearch --num-results =' 'wsearch --country =' 'wsearch --language =' 'wsearch --location =' 'wsearch --site =' 'wsearch --exclude-site =' 'wsearch --page =' 'wsearch --also =' 'wsearch --within =' 'wsearch --max-requests =' 'wsearch --keep =' 'wsearch --max-tokens =' 'wsearch --column =' 'wsearch --timeout =' 'wsearch search' 'wsearch search -n =' 'wsearch search --num-results =' 'wsearch search --country =' 'wsearch search --language =' 'wsearch search --location =' 'wsearch search --site =' 'wsearch search --exclude-site =' 'wsearch search --page =' 'wsearch search --also =' 'wsearch search --within =' 'wsearch search --max-requests =' 'wsearch search --keep =' 'wsearch search --max-tokens =' 'wsearch search --column =' 'wsearch search --timeout =' 'wsearch paa' 'wsearch paa --max-requests =' 'wsearch paa --country =' 'wsearch paa --language =' 'wsearch paa --location =' 'wsearch paa --keep =' 'wsearch paa --max-tokens =' 'wsearch paa --column =' 'wsearch paa --timeout =' 'wsearch fetch' 'wsearch fetch -q =' 'wsearch fetch --query =' 'wsearch fetch --also =' 'wsearch fetch --find =' 'wsearch fetch --section =' 'wsearch fetch --offset =' 'wsearch fetch --keep =' 'wsearch fetch --max-tokens =' 'wsearch fetch --timeout =' 'wsearch config show' 'wsearch config path' 'wsearch config check' 'wsearch config check --timeout =' 'wsearch usage' 'wsearch usage --days =' 'wsearch cache info' 'wsearch cache clear' 'wsearch tool schema' 'wsearch tool call --max-tokens =' 'wsearch tool call --timeout =' 'wsearch tool markers' 'wsearch tool markers --max-calls =' 'wsearch tool markers --max-tokens =' 'wsearch tool markers --timeout =' 'wsearch skill show' 'wsearch skill install' 'wsearch mcp'
            echo ''
        case 'wsearch -p =' 'wsearch --provider =' 'wsearch search -p =' 'wsearch search --provider =' 'wsearch paa -p =' 'wsearch paa --provider =' 'wsearch config set providers ='
            echo 'searxng brave scavio serper tavily exa keenable github github-repos sourcegraph stackoverflow hackernews context7'
        case 'wsearch --freshness =' 'wsearch search --freshness ='
            echo 'day week month year'
        case 'wsearch --safe =' 'wsearch search --safe =' 'wsearch paa --safe =' 'wsearch config set safe ='
            echo 'off moderate strict'
        case 'wsearch --batch =' 'wsearch -o =' 'wsearch --output =' 'wsearch search --batch =' 'wsearch search -o =' 'wsearch search --output =' 'wsearch paa --batch =' 'wsearch paa -o =' 'wsearch paa --output =' 'wsearch fetch -o =' 'wsearch fetch --output ='
            echo '<files>'
        case 'wsearch --format =' 'wsearch search --format =' 'wsearch paa --format ='
            echo 'table text json csv markdown'
        case 'wsearch search -'
            echo '-n --num-results -p --provider --merge --country --language --location --freshness --site --exclude-site --news --safe --page --next -i --interactive --no-pager --content --also --within --max-requests --allow-private --sanitize --no-sanitize --keep --max-tokens --batch --column --keep-columns -o --output --force --resume --dry-run --no-cache --timeout -v --verbose --format --json --raw --help'
        case 'wsearch paa -'
            echo '--depth --max-requests -p --provider --country --language --location --safe --sanitize --no-sanitize --keep --max-tokens --batch --column --keep-columns -o --output --force --resume --dry-run --no-cache --timeout -v --verbose --format --json --help'
        case 'wsearch paa --depth ='
            echo '1 2 3'
        case 'wsearch fetch -'
            echo '-q --query --also --find --outline --section --full --links --no-links --map --render --via --offset --allow-private --sanitize --no-sanitize --keep --max-tokens -o --output --force --resume --no-pager --no-cache --timeout -v --verbose --format --json --help'
        case 'wsearch fetch --via ='
            echo 'scavio tavily exa keenable'
        case 'wsearch fetch --format ='
            echo 'table text json markdown'
        case 'wsearch config'
            echo 'show get set unset path check'
        case 'wsearch config -' 'wsearch config show -'
            echo '--all --json --help'
        case 'wsearch config get' 'wsearch config set' 'wsearch config unset'
            echo 'providers num_results country language safe exclude_sites sanitize timeout max_tokens contact cache.ttl cache.page_ttl cache.paa_ttl cache.max_mb state_dir budget.daily budget.monthly fetch.allow_private fetch.allow_ranges fetch.fallback fetch.browser fetch.browser_sandbox github.private scavio.api searxng.api_key searxng.base_url searxng.price searxng.rate searxng.concurrency searxng.cache_ttl brave.api_key brave.base_url brave.price brave.rate brave.concurrency brave.cache_ttl scavio.api_key scavio.base_url scavio.price scavio.rate scavio.concurrency scavio.cache_ttl serper.api_key serper.base_url serper.price serper.rate serper.concurrency serper.cache_ttl tavily.api_key tavily.base_url tavily.price tavily.rate tavily.concurrency tavily.cache_ttl exa.api_key exa.base_url exa.price exa.rate exa.concurrency exa.cache_ttl keenable.api_key keenable.base_url keenable.price keenable.rate keenable.concurrency keenable.cache_ttl github.api_key github.base_url github.price github.rate github.concurrency github.cache_ttl sourcegraph.api_key sourcegraph.base_url sourcegraph.price sourcegraph.rate sourcegraph.concurrency sourcegraph.cache_ttl stackoverflow.api_key stackoverflow.base_url stackoverflow.price stackoverflow.rate stackoverflow.concurrency stackoverflow.cache_ttl hackernews.api_key hackernews.base_url hackernews.price hackernews.rate hackernews.concurrency hackernews.cache_ttl context7.api_key context7.base_url context7.price context7.rate context7.concurrency context7.cache_ttl'
        case 'wsearch config get -' 'wsearch cache info -' 'wsearch cache clear -'
            echo '--json --help'
        case 'wsearch config set -' 'wsearch config unset -' 'wsearch config path -' 'wsearch cache -' 'wsearch tool -' 'wsearch skill -' 'wsearch skill show -' 'wsearch mcp -'
            echo '--help'
        case 'wsearch config set sanitize ='
            echo 'secrets all off'
        case 'wsearch config set fetch.allow_private =' 'wsearch config set fetch.browser_sandbox =' 'wsearch config set github.private ='
            echo 'true false'
        case 'wsearch config set fetch.fallback ='
            echo 'browser scavio tavily exa keenable'
        case 'wsearch config set scavio.api ='
            echo 'v2 v1'
        case 'wsearch config check -'
            echo '--timeout -v --verbose --json --help'
        case 'wsearch usage -'
            echo '--days --json --help'
        case 'wsearch cache'
            echo 'info clear'
        case 'wsearch tool'
            echo 'schema call markers'
        case 'wsearch tool schema -'
            echo '--for --strict --help'
        case 'wsearch tool schema --for ='
            echo 'generic openai openai-responses anthropic gemini mcp'
        case 'wsearch tool call'
            echo 'web_search people_also_ask web_fetch'
        case 'wsearch tool call -'
            echo '--max-tokens --timeout --help'
        case 'wsearch tool markers -'
            echo '--prompt --max-calls --max-tokens --timeout --help'
        case 'wsearch skill'
            echo 'show install'
        case 'wsearch skill install -'
            echo '--project --force --help'
        case '*'
            return 1
    end
    return 0
end

function __wsearch_complete
    set -l place wsearch
    set -l previous ''
    set -l current (commandline -ct)
    for word in (commandline -opc)[2..]
        if __wsearch_offer "$place $previous =" >/dev/null
        else if __wsearch_offer "$place $word" >/dev/null
            set place "$place $word"
        else if test "$place" = wsearch; and not string match -q -- '-*' $word
            set place 'wsearch search'
        end
        set previous $word
    end
    if __wsearch_offer "$place $previous =" >/dev/null
        set place "$place $previous ="
    else if string match -q -- '-*' "$current"
        set place "$place -"
    end
    set -l offered (__wsearch_offer $place | string split -n ' ')
    if test "$offered" = '<files>'
        __fish_complete_path "$current"
    else
        printf '%s\n' (string replace -r -- '[^,]*$' '' "$current")$offered
    end
end

complete -c wsearch -f -a '(__wsearch_complete)'
