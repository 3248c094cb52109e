# Keeps a server on a board that has no Python: starts it, watches it, asks it, and stops it.
# $1 is the job's folder. $2 is the lease in seconds, or "reap" to end what a dead supervisor left.
# Each line of the inbox is a call of `step`; supervisor.py is the other side. Times are in hundredths of a second.
# It runs beside a timing, so it keeps to the shell's built-ins wherever it can.
export LC_ALL=C
job=$1 lease=$2 system=${EDGECTX_SYSTEM_ROOT:-} key=${EDGECTX_API_KEY:-}
cd "$job" || exit
nl='
'
cr=$(printf '\r')
background_load= server= roots= tree= known= engine= status= taken= watching= fetcher= partial= naps=0 scanned=0 ooms=0

# mksh counts in 32 bits, which an uptime of 248 days fills. So time is counted from 100 s before the start.
read -r t _ </proc/uptime && epoch=$((${t%.*} - 100))
now() { read -r t _ </proc/uptime; t=$(((${t%.*} - epoch) * 100 + 1${t#*.} - 100)); }

# Prints a line. In mksh printf is a program, which is too slow to start for each token.
if [ -n "${KSH_VERSION:-}" ]; then put() { print -r -- "$1"; }; else put() { printf '%s\n' "$1"; }; fi

nap() {
    naps=$((naps + 1))
    if [ $naps -le 15 ]; then $short; else $long; fi
}

# Sets $state, $parent, $faults and $born. A name may hold spaces and brackets. Fails for the dead.
# A process shows as a zombie once its main thread has ended, though the others still hold its port and memory.
about() {
    # Within a trap, a bare `return` gives the status from before the trap.
    { read -r line <"/proc/$1/stat"; } 2>/dev/null || return 1
    set -- ${line##*) }
    state=$1 parent=$2 faults=${10} born=${20}
    [ "$state" != Z ] || [ "${18}" -gt 1 ]
}

children_by_scan() {
    for each in /proc/[0-9]*; do
        about "${each#/proc/}" && case " $* " in *" $parent "*) found="$found ${each#/proc/}" ;; esac
    done
}

children() {
    for p; do
        for each in /proc/$p/task/*/children; do
            line=
            { read -r line <"$each"; } 2>/dev/null
            found="$found $line"
        done
    done
}

# Sets $tree to the server's living processes. $known keeps each with its start time, which a stranger
# who is later given the same number does not share.
find_tree() {
    tree= found=$roots
    for each in $known; do about "${each%:*}" && [ "$born" = "${each#*:}" ] && found="$found ${each%:*}"; done
    roots=
    while set -- $found && found= generation= && [ $# != 0 ]; do
        for p; do
            case "$tree " in *" $p "*) continue ;; esac
            about "$p" || continue
            tree="$tree $p" generation="$generation $p"
            case "$known " in *" $p:$born "*) ;; *) known="$known $p:$born" && { [ -z "$server" ] || echo "$known" >started; } ;; esac
        done
        [ -z "$generation" ] || $lister $generation
    done
}

# Only what it started.
halt() {
    if [ -n "$server" ]; then
        find_tree
        [ -z "$tree" ] || kill $tree
        now && patience=$((t + 500))
        while find_tree && [ -n "$tree" ]; do
            now && [ $t -lt $patience ] || kill -9 $tree
            [ $t -lt $((patience + 3000)) ] || break
            $short
        done
    fi 2>/dev/null
    server= known= tree= engine= status= watching=
}

count_ooms() {
    counted=0
    { while read -r name value; do [ "$name" != oom_kill ] || { counted=$value; break; }; done </proc/vmstat; } 2>/dev/null
}

# The largest number in these files, or nothing.
largest() {
    most=
    for each; do
        { read -r value <"$each"; } 2>/dev/null || [ -n "$value" ] || continue
        case $value in '' | *[!0-9]*) ;; *) [ "$value" -le "${most:--1}" ] || most=$value ;; esac
        value=
    done
}

find_sensors() {
    zones= coolers=
    for each in "$system"/sys/class/thermal/thermal_zone*; do
        kind=
        { read -r kind <"$each/type"; } 2>/dev/null
        case $kind in *[Pp][Mm][Ii][Cc]* | *lmh* | *bcl* | *[iv]bat* | soc) ;; *) zones="$zones $each/temp" ;; esac
    done
    for each in "$system"/sys/class/thermal/cooling_device*; do
        kind=
        { read -r kind <"$each/type"; } 2>/dev/null
        case $kind in *cpufreq* | *devfreq* | [Pp]rocessor*) coolers="$coolers $each/cur_state" ;; esac
    done
    alarms= pi_flags= asked=0 pi_files=
    for each in "$system"/sys/class/hwmon/hwmon*; do
        { read -r kind <"$each/name"; } 2>/dev/null && [ "$kind" = rpi_volt ] && alarms="$alarms $each/in0_lcrit_alarm"
    done
    ask_pi_firmware
    # Newer kernels lack this file, and older ones print a backtrace when it is read.
    [ -n "$pi_flags" ] || pi_files="$system/sys/devices/platform/soc*/*firmware/get_throttled"
}

ask_pi_firmware() {
    said=$(vcgencmd get_throttled 2>/dev/null </dev/null)
    case $said in throttled=0x[0-9a-f]*) pi_flags=${said#*=} ;; esac
}

sense() {
    value=
    largest $zones && [ "${most:-0}" -gt "${hottest:-0}" ] && [ "$most" -lt 200000 ] && hottest=$most
    largest $coolers && [ -n "$most" ] && throttled=$((${throttled:-0} | most))
    # A good supply says nothing about heat.
    largest $alarms && [ "${most:-0}" != 0 ] && throttled=1
    if [ -n "$pi_flags" ]; then
        [ $((t - asked)) -lt 200 ] || { asked=$t && ask_pi_firmware; }
        throttled=$((${throttled:-0} | ($pi_flags & 15)))
    fi
    for each in $pi_files; do
        { read -r value <"$each"; } 2>/dev/null && throttled=$((${throttled:-0} | (0x${value#0x} & 15)))
    done
    value=
    largest "$system"/sys/devices/system/cpu/cpufreq/policy*/scaling_cur_freq
    [ -z "$most" ] || [ "$most" -ge "${slowest:-99999999}" ] || slowest=$most
}

# Keeps the extremes since the last line of `readings`. Sizes are in KiB.
sample() {
    sampled=$t
    if [ $lister = children ] || [ $((t - scanned)) -ge 500 ]; then scanned=$t && find_tree; fi
    resident=0 high=0 anonymous=0 mapped=0 pinned=0 swap=0 major=0
    for p in $tree; do
        about $p || continue
        major=$((major + faults)) sizes=/proc/$p/status
        # Only a living thread shows the memory.
        [ "$state" != Z ] || for each in /proc/$p/task/*; do [ "${each##*/}" = $p ] || sizes=$each/status; done
        while read -r name value _; do
            case $name in
                VmHWM:) high=$((high + value)) ;;
                VmRSS:) resident=$((resident + value)) ;;
                RssAnon:) anonymous=$((anonymous + value)) ;;
                RssFile:) mapped=$((mapped + value)) ;;
                RssShmem:) mapped=$((mapped + value)) pinned=$((pinned + value)) ;;
                VmLck:) pinned=$((pinned + value)) ;;
                VmSwap:) swap=$((swap + value)) && break ;;
            esac
        done <"$sizes"
    done 2>/dev/null
    [ $((resident + swap)) -lt "${peak:-0}" ] || peak=$((resident + swap)) held=$resident parts="$anonymous $mapped $pinned $swap"
    # Apart from the rest: a peak between two samples raises it, though the second is the lower.
    [ $high -lt "${highest:-0}" ] || highest=$high
    while read -r name value _; do
        case $name in
            MemAvailable:) [ -n "$lowest" ] && [ "$value" -ge "$lowest" ] || lowest=$value ;;
            Mapped:) all_mapped=$value && break ;;
        esac
    done </proc/meminfo
    sense
}

# Further apart as a step goes on, since they may have to cross a serial line.
write_reading() {
    echo "$((t - watching)) $held $highest $parts $major ${lowest:--} ${all_mapped:--} ${hottest:--} ${throttled:--} ${slowest:--}" >>readings
    written=$t peak= highest= lowest= hottest= throttled= slowest=
}

tick() {
    now
    [ -n "$watching" ] && [ $((t - sampled)) -ge 50 ] || return 0
    sample
    [ $((t - written)) -lt $((100 + (t - watching) / 16)) ] || write_reading
}

watch() {
    now
    watching=$t scanned=0 peak= highest= lowest= hottest= throttled= slowest=
    : >readings
    count_ooms && ooms=$counted
    sample && write_reading
    watched=$tree result="\"engine\":\"$engine\""
}

# $1 names this start, and $2 is the command.
serve() {
    halt
    watch
    # Out of memory, the kernel should take the server, and not the link.
    (echo 1000 2>/dev/null >/proc/self/oom_score_adj; cd; exec sh -c "$2") </dev/null >server.log 2>&1 3<&- &
    server=$! roots=$! engine=$1
    find_tree
}

# Runs a program to its end. $1 and $2 are as for `serve`. It is given up after $3 with nothing in the file
# `stdout`, unless that is 0, and after $4 in any case.
invoke() {
    rm -f stdout clock report
    serve "$1" "$2"
    now && began=$t naps=0 ending=
    while [ -z "$ending" ]; do
        # Its peak can't be read once it has ended, so it is looked at more often than a server.
        [ $((t - began)) -gt 200 ] || scanned=0
        sample
        nap
        now
        [ $((t - written)) -lt $((100 + (t - began) / 16)) ] || write_reading
        [ -e inbox ] || finish
        if ! about "$server"; then ending=ended
        elif [ "$3" != 0 ] && [ ! -s stdout ] && [ $((t - began)) -gt "$3" ]; then ending=slow
        elif [ $((t - began)) -gt "$4" ]; then ending=stalled
        elif [ $((t - ${told:-0})) -gt 3000 ]; then told=$t && say progress
        fi
    done
    result="\"ending\":\"$ending\",\"ticks\":$((t - began))"
    # Nothing more is watched while a host that has gone is awaited.
    sample
    write_reading
    watching=
}

adopt() {
    halt
    engine=$1
    shift
    roots=$*
    watch
}

# The product's own load, which lasts as long as the job.
background_load() {
    [ -z "$background_load" ] || return 0
    (cd; exec sh -c "$1") </dev/null >/dev/null 2>&1 3<&- &
    born= && about $!
    background_load=$!:$born
    echo "$background_load" >background_load
}

end_background_load() { server=$background_load known=$background_load && halt; }

look() {
    scanned=0 lost=0 load_ended=false
    [ -z "$background_load" ] || about "${background_load%:*}" || load_ended=true
    now && sample
    [ -z "$watching" ] || write_reading
    for p in ${watched:-}; do about "$p" || lost=$((lost + 1)); done
    if [ -n "$server" ] && [ -z "$status" ] && ! about "$server"; then
        wait "$server"
        status=$?
    fi 2>/dev/null
    count_ooms
    result="\"engine\":\"$engine\",\"status\":${status:-null},\"tree\":\"$tree\",\"lost\":$lost,\"ooms\":$((counted - ooms))"
    result="$result,\"load_ended\":$load_ended"
}

# Writes each processor's time and each process's to the file $1, for the host to compare with a later one.
census() {
    {
        echo "job $$"
        while read -r line; do
            case $line in cpu[0-9]*) echo "$line" ;; cpu*) ;; *) break ;; esac
        done <"$system/proc/stat"
        for each in /proc/[0-9]*/stat; do
            read -r line <"$each" || continue
            name=${line#*\(} && set -- ${line##*) }
            # Most processes are kernel threads that have never worked, and the file may cross a serial line.
            [ "$2:${12}:${13}" = 2:0:0 ] ||
                put "process ${line%% *} $2 ${12}+${13} ${14}+${15} ${37} ${name%)*}"
        done
    } >"$1" 2>/dev/null
    result="\"tree\":\"$tree\""
}

renew() { :; }

# Left to itself, wget gives up on a silent prefill after 15 minutes, and GNU's repeats a request that broke.
# A BusyBox that does not list -T crashes on it.
choose_wget_flags() {
    case $(wget --help 2>&1) in
        *--tries*) wget_flags='-t 1 -T 999999' ;;
        *'-T SEC'*) wget_flags='-T 999999' ;;
        *) wget_flags= ;;
    esac
}

# Prints a line that holds the key. In some shells printf is a program, whose arguments anyone can see.
# mksh would write a here-document to the disk.
tell() {
    [ -z "${KSH_VERSION:-}" ] || { put "$1" && return; }
    cat <<END
$1
END
}

# Each prints the reply. They get: the client, host, port, URL and the request's head. Its body is in `body`.
by_nc() {
    # Its input stays open, or the server would take the client for gone.
    { printf '%b' "$5" && { [ -z "$key" ] || tell "Authorization: Bearer $key$cr"; } && printf '\r\n' &&
        cat body && while [ ! -s ended ] && [ -e ended ]; do sleep 1; done; } | (exec $1 "$2" "$3") | stamp
}

any_wget() {
    [ -s body ] && body=body || body=
    (unset http_proxy; exec wget -q -S -O - $wget_flags -U edgectx --header "Content-Type: application/json" \
        ${body:+--post-file "$body"} "$@") | stamp
}

# Never with a key, which it takes only as an argument.
by_wget() { any_wget "$4"; }

# It reads settings only from a regular file. This one is in RAM, and loses its name before it gets the key.
by_gnuwget() {
    [ -n "$key" ] || { any_wget --content-on-error "$4"; return; }
    file=$(mktemp /dev/shm/edgectx.XXXXXX) && exec 4>"$file" && rm "$file" && tell "header=Authorization: Bearer $key" >&4
    # mksh hands a program no file that `exec` opened, but it does hand on a copy.
    any_wget --config=/proc/self/fd/5 --content-on-error "$4" 5>&4
}

by_curl() {
    [ -s body ] && body=body || body=
    { printf '%s\n' Expect: "Content-Type: application/json" && [ -n "$key" ] && tell "Authorization: Bearer $key"; } |
        curl -q -sgiN --raw --noproxy '*' -H @- ${body:+--data-binary "@$body"} "$4" | stamp
}

# Puts the time before each line. It only guesses which lines hold a token; the host reads them properly.
stamp() {
    lines=0
    while IFS= read -r line || [ -n "$line" ]; do
        now
        put "$((t - began)) $line"
        case $line in
            *'content":"'[!\"]* | *'content": "'[!\"]* | *'reasoning":"'[!\"]* | *'reasoning": "'[!\"]*) echo "$t token" >heard ;;
            *'"prompt_progress"'*) echo "$t" >heard ;;
        esac
        line= lines=$((lines + 1))
        [ $lines -lt "$most_lines" ] || break
    done >reply
    now && echo $((t - began)) >ended
}

end_fetch() {
    [ -n "$fetcher" ] || return 0
    # In a subshell, which leaves the server's tree as it is.
    (server= roots=$fetcher known= && find_tree && kill -9 $tree) 2>/dev/null
    fetcher=
}

# The client, host, port, URL and head; the body's shared file and its rest; the three bounds.
fetch() {
    { cat "$6" && printf %s "$7"; } >body || exit
    : >ended && : >reply && : >heard
    most_lines=${10} ending= token=
    case $1 in *wget) choose_wget_flags ;; esac
    now && began=$t worked=$t
    "by_${1##* }" "$1" "$2" "$3" "$4" "$5" </dev/null 2>complaints 3<&- &
    fetcher=$! naps=0
    while [ -z "$ending" ]; do
        nap && tick
        [ -e "$job/inbox" ] || finish
        read -r at kind <heard && worked=$at token=$token$kind
        if [ -s ended ]; then ending=ended
        elif [ "$8" != 0 ] && [ -z "$token" ] && [ $((t - began)) -gt "$8" ]; then ending=slow
        elif [ $((t - worked)) -gt "$9" ]; then ending=stalled
        elif [ $((t - ${told:-0})) -gt 3000 ]; then told=$t && say progress
        fi
    done
    read -r ticks <ended || ticks=$((t - began))
    end_fetch
    result="\"ending\":\"$ending\",\"ticks\":$ticks,\"began\":$began,\"epoch\":$epoch"
}

begin_history() { printf %s "$1" >history || exit; }
extend() { printf %s "$1" >>history || exit; }

# A fetch in the folder $1, which waits for `fetch_queued`. The supervisor itself keeps the watch meanwhile.
queue_fetch() {
    rm -rf "$1" && mkdir "$1" || exit
    (
        tick() { now; } && say() { :; } && finish() { end_fetch && exit; }
        trap finish TERM
        cd "$1" && shift || exit
        while [ ! -e go ]; do [ -e "$job/inbox" ] && [ -d "/proc/$$" ] && $short || exit; done
        fetch "$@" && echo "$result" >how
    ) 3<&- &
}

fetch_queued() {
    for folder; do : >"$folder/go"; done
    for folder; do
        while [ ! -s "$folder/how" ]; do
            nap && tick
            [ -e inbox ] || finish
            [ $((t - ${told:-0})) -le 3000 ] || { told=$t && say progress; }
        done
        read -r how <"$folder/how"
        result="$result${result:+,}\"$folder\":{$how}"
    done
}

say() { echo "{\"step\":\"$id\",\"event\":\"$1\"${2:-}}" >>journal || exit; }

step() {
    # A host that lost its link sends a step again without knowing whether it arrived.
    case "$taken " in *" $1 "*) return ;; esac
    # Only the last few can come again, and a soak would make the list endless.
    [ ${#taken} -lt 2000 ] || taken=" ${taken#* * }"
    id=$1 taken="$taken $1" result=
    shift
    say begun
    "$@"
    say ended ",\"result\":{$result}"
    now && renewed=$t naps=0
}

finish() {
    trap '' TERM
    end_fetch
    halt
    end_background_load
    # The `after` hook, if it is still owed. What it starts must not inherit an ignored signal.
    trap : TERM
    [ ! -e "$job.after/hook" ] || sh "$job.after/run" 3<&-
    [ ! -e "$job/pid" ] || : >"$job/pid"
    exit
}

if [ -e /proc/$$/task/$$/children ]; then lister=children; else lister=children_by_scan; fi
if sleep 0.01 2>/dev/null; then short='sleep 0.02' long='sleep 0.25'
elif usleep 1 2>/dev/null; then short='usleep 20000' long='usleep 250000'
else short='sleep 1' long='sleep 1'
fi
if [ "$lease" = reap ]; then
    server=dead
    { read -r known <started; } 2>/dev/null
    halt
    { read -r background_load <background_load; } 2>/dev/null
    end_background_load
    exit 0
fi

trap finish TERM
find_sensors
exec 3<inbox
now && renewed=$t
while [ -e inbox ] && [ $((t - renewed)) -lt $((lease * 100)) ]; do
    if IFS= read -r line <&3; then
        line=$partial$line partial=
        # A line that a full disk has torn lacks its mark.
        case $line in "step "*" #end") eval "$line" ;; esac
    else
        partial=$partial$line
        nap
    fi
    tick
done
finish
