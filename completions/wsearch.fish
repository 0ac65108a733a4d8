function __wsearch_offer
    switch $argv[1]
        case 'wsearch'
            string join \n -- search\t'Search the web or the news' paa\t'List the questions that People Also Ask' fetch\t'Read pages as Markdown' config\t'Show, change and check settings and keys' usage\t'Show calls, cache hits, cost and the budget left' cache\t'Show or clear the cache of searches and pages' tool\t'Tool definitions and calls, for your own agent loop' skill\t'The skill that teaches coding agents to use wsearch' mcp\t'Serve the tools over MCP on stdin and stdout' open\t'Open results in the browser'
        case 'wsearch -'
            string join \n -- --version\t'Show the version' --completion\t'Print a completion script' -n\t'Most results, 1-20' --num-results\t'Most results, 1-20' -p\t'Ask only these, in this order' --provider\t'Ask only these, in this order' --merge\t'Ask all providers at once and fuse the rankings' --country\t'Country, such as de' --language\t'Language, such as de or pt-BR' --location\t'The searcher'"'"'s town or region' --freshness\t'Or a range: 2026-01-01..2026-06-30' --site\t'Only this domain or path' --exclude-site\t'Not this domain or path' --news\t'Search news' --safe\t'Safe search' --page\t'The provider'"'"'s own page of results' --next\t'Show more results of this terminal'"'"'s last search' -i\t'Then prompt to open, read or see more' --interactive\t'Then prompt to open, read or see more' --no-pager\t'Print long output whole, not through $PAGER' --content\t'Read each page; keep the passages that answer' --also\t'Other words that the page may use' --within\t'Search the pages under this URL, with no provider' --max-requests\t'Most pages that --within downloads' --allow-private\t'Allow pages on private addresses' --sanitize\t'Also remove personal data, or remove nothing' --no-sanitize\t'Also remove personal data, or remove nothing' --keep\t'Never remove this string' --max-tokens\t'Print at most 4N bytes; 0 is unbounded' --batch\t'One query a line, or a CSV, TSV or .xlsx table; - is stdin' --column\t'The column of queries, by heading or number; 0 is whole lines' --sheet\t'The workbook'"'"'s sheet, by name or number' --encoding\t'The list'"'"'s encoding if it is not Unicode, such as cp1252' --keep-columns\t'Carry the table'"'"'s other columns along' -o\t'Write it all there, in the format of its extension' --output\t'Write it all there, in the format of its extension' --force\t'Let -o replace a file' --resume\t'Continue the batch in the -o file' --dry-run\t'Show what would be sent and its cost; send nothing' --no-cache\t'Ask afresh' --timeout\tDeadline -v\t'Log requests and timings to stderr' --verbose\t'Log requests and timings to stderr' --format\t'Output format' --json\t'Print JSON' --raw\t'Print the provider'"'"'s own JSON' --help\t'Show the options'
        case 'wsearch --completion ='
            string join \n -- bash zsh fish
        case 'wsearch -n =' 'wsearch --num-results =' 'wsearch --country =' 'wsearch --language =' 'wsearch --location =' 'wsearch --site =' 'wsearch --exclude-site =' 'wsearch --page =' 'wsearch --also =' 'wsearch --within =' 'wsearch --max-requests =' 'wsearch --keep =' 'wsearch --max-tokens =' 'wsearch --column =' 'wsearch --sheet =' 'wsearch --encoding =' 'wsearch --timeout =' 'wsearch search' 'wsearch search -n =' 'wsearch search --num-results =' 'wsearch search --country =' 'wsearch search --language =' 'wsearch search --location =' 'wsearch search --site =' 'wsearch search --exclude-site =' 'wsearch search --page =' 'wsearch search --also =' 'wsearch search --within =' 'wsearch search --max-requests =' 'wsearch search --keep =' 'wsearch search --max-tokens =' 'wsearch search --column =' 'wsearch search --sheet =' 'wsearch search --encoding =' 'wsearch search --timeout =' 'wsearch paa' 'wsearch paa --max-requests =' 'wsearch paa --country =' 'wsearch paa --language =' 'wsearch paa --location =' 'wsearch paa --keep =' 'wsearch paa --max-tokens =' 'wsearch paa --column =' 'wsearch paa --sheet =' 'wsearch paa --encoding =' 'wsearch paa --timeout =' 'wsearch fetch' 'wsearch fetch -q =' 'wsearch fetch --query =' 'wsearch fetch --also =' 'wsearch fetch --find =' 'wsearch fetch --section =' 'wsearch fetch --offset =' 'wsearch fetch --keep =' 'wsearch fetch --max-tokens =' 'wsearch fetch --timeout =' 'wsearch config show' 'wsearch config path' 'wsearch config check' 'wsearch config check --timeout =' 'wsearch usage' 'wsearch usage --days =' 'wsearch cache info' 'wsearch cache clear' 'wsearch tool schema' 'wsearch tool call --max-tokens =' 'wsearch tool call --timeout =' 'wsearch tool markers' 'wsearch tool markers --max-calls =' 'wsearch tool markers --max-tokens =' 'wsearch tool markers --timeout =' 'wsearch skill show' 'wsearch skill install' 'wsearch mcp'
            string join \n -- 
        case 'wsearch -p =' 'wsearch --provider =' 'wsearch search -p =' 'wsearch search --provider =' 'wsearch paa -p =' 'wsearch paa --provider =' 'wsearch config set providers ='
            string join \n -- searxng brave scavio serper tavily exa keenable github github-repos sourcegraph stackoverflow hackernews context7
        case 'wsearch --freshness =' 'wsearch search --freshness ='
            string join \n -- day week month year
        case 'wsearch --safe =' 'wsearch search --safe =' 'wsearch paa --safe =' 'wsearch config set safe ='
            string join \n -- off moderate strict
        case 'wsearch --batch =' 'wsearch -o =' 'wsearch --output =' 'wsearch search --batch =' 'wsearch search -o =' 'wsearch search --output =' 'wsearch paa --batch =' 'wsearch paa -o =' 'wsearch paa --output =' 'wsearch fetch -o =' 'wsearch fetch --output ='
            string join \n -- '<files>'
        case 'wsearch --format =' 'wsearch search --format =' 'wsearch paa --format ='
            string join \n -- table text json csv markdown
        case 'wsearch search -'
            string join \n -- -n\t'Most results, 1-20' --num-results\t'Most results, 1-20' -p\t'Ask only these, in this order' --provider\t'Ask only these, in this order' --merge\t'Ask all providers at once and fuse the rankings' --country\t'Country, such as de' --language\t'Language, such as de or pt-BR' --location\t'The searcher'"'"'s town or region' --freshness\t'Or a range: 2026-01-01..2026-06-30' --site\t'Only this domain or path' --exclude-site\t'Not this domain or path' --news\t'Search news' --safe\t'Safe search' --page\t'The provider'"'"'s own page of results' --next\t'Show more results of this terminal'"'"'s last search' -i\t'Then prompt to open, read or see more' --interactive\t'Then prompt to open, read or see more' --no-pager\t'Print long output whole, not through $PAGER' --content\t'Read each page; keep the passages that answer' --also\t'Other words that the page may use' --within\t'Search the pages under this URL, with no provider' --max-requests\t'Most pages that --within downloads' --allow-private\t'Allow pages on private addresses' --sanitize\t'Also remove personal data, or remove nothing' --no-sanitize\t'Also remove personal data, or remove nothing' --keep\t'Never remove this string' --max-tokens\t'Print at most 4N bytes; 0 is unbounded' --batch\t'One query a line, or a CSV, TSV or .xlsx table; - is stdin' --column\t'The column of queries, by heading or number; 0 is whole lines' --sheet\t'The workbook'"'"'s sheet, by name or number' --encoding\t'The list'"'"'s encoding if it is not Unicode, such as cp1252' --keep-columns\t'Carry the table'"'"'s other columns along' -o\t'Write it all there, in the format of its extension' --output\t'Write it all there, in the format of its extension' --force\t'Let -o replace a file' --resume\t'Continue the batch in the -o file' --dry-run\t'Show what would be sent and its cost; send nothing' --no-cache\t'Ask afresh' --timeout\tDeadline -v\t'Log requests and timings to stderr' --verbose\t'Log requests and timings to stderr' --format\t'Output format' --json\t'Print JSON' --raw\t'Print the provider'"'"'s own JSON' --help\t'Show the options'
        case 'wsearch paa -'
            string join \n -- --depth\t'Above 1, search each question in turn' --max-requests\t'Most requests for a query' -p\t'Ask only these, in this order' --provider\t'Ask only these, in this order' --country\t'Country, such as de' --language\t'Language, such as de or pt-BR' --location\t'The searcher'"'"'s town or region' --safe\t'Safe search' --sanitize\t'Also remove personal data, or remove nothing' --no-sanitize\t'Also remove personal data, or remove nothing' --keep\t'Never remove this string' --max-tokens\t'Print at most 4N bytes; 0 is unbounded' --batch\t'One query a line, or a CSV, TSV or .xlsx table; - is stdin' --column\t'The column of queries, by heading or number; 0 is whole lines' --sheet\t'The workbook'"'"'s sheet, by name or number' --encoding\t'The list'"'"'s encoding if it is not Unicode, such as cp1252' --keep-columns\t'Carry the table'"'"'s other columns along' -o\t'Write it all there, in the format of its extension' --output\t'Write it all there, in the format of its extension' --force\t'Let -o replace a file' --resume\t'Continue the batch in the -o file' --dry-run\t'Show what would be sent and its cost; send nothing' --no-cache\t'Ask afresh' --timeout\tDeadline -v\t'Log requests and timings to stderr' --verbose\t'Log requests and timings to stderr' --format\t'Output format' --json\t'Print JSON' --help\t'Show the options'
        case 'wsearch paa --depth ='
            string join \n -- 1 2 3
        case 'wsearch fetch -'
            string join \n -- -q\t'Only the passages about this' --query\t'Only the passages about this' --also\t'Other words that the page may use' --find\t'Every place with this exact text' --outline\t'List the headings, with anchors and sizes' --section\t'Only this section, by anchor or title' --full\t'All visible text, not only the main content' --links\t'Link targets' --no-links\t'Link targets' --map\t'List the site'"'"'s pages, ranked by --query if given' --render\t'Run the page'"'"'s JavaScript in an installed browser' --via\t'Have this provider read the page' --offset\t'Continue a long page from its next_offset' --allow-private\t'Allow pages on private addresses' --sanitize\t'Refuse, or fetch, a URL that holds a secret' --no-sanitize\t'Refuse, or fetch, a URL that holds a secret' --keep\t'Never remove this string' --max-tokens\t'Print at most 4N bytes; 0 is unbounded' -o\t'Write it all there, in the format of its extension' --output\t'Write it all there, in the format of its extension' --force\t'Let -o replace a file' --resume\t'Continue the batch in the -o file' --no-pager\t'Print long output whole, not through $PAGER' --no-cache\t'Ask afresh' --timeout\tDeadline -v\t'Log requests and timings to stderr' --verbose\t'Log requests and timings to stderr' --format\t'table is rendered Markdown' --json\t'Print JSON' --help\t'Show the options'
        case 'wsearch fetch --via ='
            string join \n -- scavio tavily exa keenable
        case 'wsearch fetch --format ='
            string join \n -- table text json markdown
        case 'wsearch config'
            string join \n -- show\t'Show what you have set and where, then the defaults' get\t'Print one setting'"'"'s value' set\t'Check a value and save it in the config file' unset\t'Remove a setting from the config file' path\t'Print where the config file is' check\t'Try each enabled provider with one real search'
        case 'wsearch config -' 'wsearch config show -'
            string join \n -- --all\t'Every default, each provider'"'"'s too' --json\t'Print JSON' --help\t'Show the options'
        case 'wsearch config get' 'wsearch config set' 'wsearch config unset'
            string join \n -- providers\t'Providers to ask, in fallback order; else every enabled one' num_results\t'Most results to show, 1-20' country\t'Two-letter country code' language\t'Language code, such as de or pt-BR' safe\t'Safe search' exclude_sites\t'Sites left out of every search' sanitize\t'What is removed from queries' timeout\t'Seconds for each search, batch line or tool call' max_tokens\t'Output limit; 0 is unbounded' contact\t'Your URL or e-mail address, for the User-Agent' cache.ttl\t'How long searches are reused; 0 is never' cache.page_ttl\t'The longest that a page is reused' cache.paa_ttl\t'How long People Also Ask replies are reused' cache.max_mb\t'Size limit of the cache' state_dir\t'One folder for the ledger, pacing and the cache' budget.daily\t'Most US dollars to spend in a UTC day' budget.monthly\t'Most US dollars to spend in a UTC month' fetch.allow_private\t'Allow pages on private addresses' fetch.allow_ranges\t'Private ranges that a page'"'"'s host name may resolve to' fetch.fallback\t'What may read a page that needs JavaScript or refuses plain clients' fetch.browser\t'Chrome, Edge or Chromium; else it is looked for' fetch.browser_sandbox\t'Run the browser in its sandbox' scavio.api\t'Which of Scavio'"'"'s request forms to send' github.private\t'Let a model use a token from the environment' searxng.api_key\t'The key' searxng.base_url\t'Scheme, host and optional prefix; the provider'"'"'s path is appended' searxng.price\t'US dollars a search' searxng.rate\t'Requests a second; else it is learned' searxng.concurrency\t'Requests in flight' searxng.cache_ttl\t'Replaces cache.ttl and cache.paa_ttl for this provider' brave.api_key\t'The key' brave.base_url\t'Scheme, host and optional prefix; the provider'"'"'s path is appended' brave.price\t'US dollars a search' brave.rate\t'Requests a second; else it is learned' brave.concurrency\t'Requests in flight' brave.cache_ttl\t'Replaces cache.ttl and cache.paa_ttl for this provider' scavio.api_key\t'The key' scavio.base_url\t'Scheme, host and optional prefix; the provider'"'"'s path is appended' scavio.price\t'US dollars a search' scavio.rate\t'Requests a second; else it is learned' scavio.concurrency\t'Requests in flight' scavio.cache_ttl\t'Replaces cache.ttl and cache.paa_ttl for this provider' serper.api_key\t'The key' serper.base_url\t'Scheme, host and optional prefix; the provider'"'"'s path is appended' serper.price\t'US dollars a search' serper.rate\t'Requests a second; else it is learned' serper.concurrency\t'Requests in flight' serper.cache_ttl\t'Replaces cache.ttl and cache.paa_ttl for this provider' tavily.api_key\t'The key' tavily.base_url\t'Scheme, host and optional prefix; the provider'"'"'s path is appended' tavily.price\t'US dollars a search' tavily.rate\t'Requests a second; else it is learned' tavily.concurrency\t'Requests in flight' tavily.cache_ttl\t'Replaces cache.ttl and cache.paa_ttl for this provider' exa.api_key\t'The key' exa.base_url\t'Scheme, host and optional prefix; the provider'"'"'s path is appended' exa.price\t'US dollars a search' exa.rate\t'Requests a second; else it is learned' exa.concurrency\t'Requests in flight' exa.cache_ttl\t'Replaces cache.ttl and cache.paa_ttl for this provider' keenable.api_key\t'The key' keenable.base_url\t'Scheme, host and optional prefix; the provider'"'"'s path is appended' keenable.price\t'US dollars a search' keenable.rate\t'Requests a second; else it is learned' keenable.concurrency\t'Requests in flight' keenable.cache_ttl\t'Replaces cache.ttl and cache.paa_ttl for this provider' github.api_key\t'The key' github.base_url\t'Scheme, host and optional prefix; the provider'"'"'s path is appended' github.price\t'US dollars a search' github.rate\t'Requests a second; else it is learned' github.concurrency\t'Requests in flight' github.cache_ttl\t'Replaces cache.ttl and cache.paa_ttl for this provider' sourcegraph.api_key\t'The key' sourcegraph.base_url\t'Scheme, host and optional prefix; the provider'"'"'s path is appended' sourcegraph.price\t'US dollars a search' sourcegraph.rate\t'Requests a second; else it is learned' sourcegraph.concurrency\t'Requests in flight' sourcegraph.cache_ttl\t'Replaces cache.ttl and cache.paa_ttl for this provider' stackoverflow.api_key\t'The key' stackoverflow.base_url\t'Scheme, host and optional prefix; the provider'"'"'s path is appended' stackoverflow.price\t'US dollars a search' stackoverflow.rate\t'Requests a second; else it is learned' stackoverflow.concurrency\t'Requests in flight' stackoverflow.cache_ttl\t'Replaces cache.ttl and cache.paa_ttl for this provider' hackernews.api_key\t'The key' hackernews.base_url\t'Scheme, host and optional prefix; the provider'"'"'s path is appended' hackernews.price\t'US dollars a search' hackernews.rate\t'Requests a second; else it is learned' hackernews.concurrency\t'Requests in flight' hackernews.cache_ttl\t'Replaces cache.ttl and cache.paa_ttl for this provider' context7.api_key\t'The key' context7.base_url\t'Scheme, host and optional prefix; the provider'"'"'s path is appended' context7.price\t'US dollars a search' context7.rate\t'Requests a second; else it is learned' context7.concurrency\t'Requests in flight' context7.cache_ttl\t'Replaces cache.ttl and cache.paa_ttl for this provider'
        case 'wsearch config get -' 'wsearch cache info -' 'wsearch cache clear -'
            string join \n -- --json\t'Print JSON' --help\t'Show the options'
        case 'wsearch config set -' 'wsearch config unset -' 'wsearch config path -' 'wsearch cache -' 'wsearch tool -' 'wsearch skill -' 'wsearch skill show -' 'wsearch mcp -'
            string join \n -- --help\t'Show the options'
        case 'wsearch config set sanitize ='
            string join \n -- secrets all off
        case 'wsearch config set fetch.allow_private =' 'wsearch config set fetch.browser_sandbox =' 'wsearch config set github.private ='
            string join \n -- true false
        case 'wsearch config set fetch.fallback ='
            string join \n -- browser scavio tavily exa keenable
        case 'wsearch config set scavio.api ='
            string join \n -- v2 v1
        case 'wsearch config check -'
            string join \n -- --timeout\tDeadline -v\t'Log requests and timings to stderr' --verbose\t'Log requests and timings to stderr' --json\t'Print JSON' --help\t'Show the options'
        case 'wsearch usage -'
            string join \n -- --days\t'The last N days, in place of this month' --json\t'Print JSON' --help\t'Show the options'
        case 'wsearch cache'
            string join \n -- info\t'Show where the cache is and what it holds' clear\t'Remove every cached search and page, and last searches'
        case 'wsearch tool'
            string join \n -- schema\t'Print the tool definitions as JSON' call\t'Run one tool call and print its JSON' markers\t'Run the CALL markers in a model'"'"'s text, read from stdin'
        case 'wsearch tool schema -'
            string join \n -- --for\t'Whose shape' --strict\t'For the vendor'"'"'s strict mode' --help\t'Show the options'
        case 'wsearch tool schema --for ='
            string join \n -- generic openai openai-responses anthropic gemini mcp
        case 'wsearch tool call'
            string join \n -- web_search people_also_ask web_fetch
        case 'wsearch tool call -'
            string join \n -- --max-tokens\t'Print at most 4N bytes; 0 is unbounded' --timeout\tDeadline --help\t'Show the options'
        case 'wsearch tool markers -'
            string join \n -- --prompt\t'Print the instruction that teaches the marker' --max-calls\t'Most markers to run' --max-tokens\t'Print at most 4N bytes; 0 is unbounded' --timeout\tDeadline --help\t'Show the options'
        case 'wsearch skill'
            string join \n -- show\t'Print SKILL.md' install\t'Install it in .agents/skills and .claude/skills'
        case 'wsearch skill install -'
            string join \n -- --project\t'Install in this folder, not in your home' --force\t'Overwrite an edited copy' --help\t'Show the options'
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
    set -l typed (string match -r -- '^(--[^=]+)=(.*)' "$current")
    if set -q typed[1]
        set previous $typed[2]
        set current $typed[3]
    end
    if __wsearch_offer "$place $previous =" >/dev/null
        set place "$place $previous ="
    else if string match -q -- '-*' "$current"
        set place "$place -"
    end
    set -l offered (__wsearch_offer $place)
    if test "$offered" = '<files>'
        set offered (__fish_complete_path "$current")
    else
        set offered (string replace -r -- '[^,]*$' '' "$current")$offered
    end
    set -q typed[1]; and set offered "$previous="$offered
    printf '%s\n' $offered
end

complete -c wsearch -f -a '(__wsearch_complete)'
