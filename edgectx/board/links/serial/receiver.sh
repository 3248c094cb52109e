# Runs on the board's console, and is all that edgectx ever has the console's shell execute.
# Commands reach it as checked frames, so a damaged byte can't turn one command into another.
# frames.py describes the frames. $1 is this connection's tag. It writes no file.
# Names are short, and comments and indents are dropped, because it is typed at every connection.
export LC_ALL=C
set -f
g=$1 l= b= o= w=
t=$(stty -g) && stty -echo -ixon susp undef quit undef
trap '[ -z "$t" ] || stty $t' 0
trap exit 1 2 15
for s in md5sum sha1sum sha256sum; do $s </dev/null >/dev/null && break; done
# d decodes what the host sends, and e encodes what it gets.
if [ "$(echo eA== | base64 -d)" = x ]; then
    c=base64
    d() { printf %s "$1" | base64 -d; }
    e() { base64; }
else
    c=printf
    d() { printf "%s$1" ""; }
    e() { cat; }
fi
# Where `read` can time out, a console whose host has vanished is given back.
read -t 1 x </dev/null
[ $? != 1 ] || w="-t 600"
h() { h=$(printf %s "$1" | $s); }
# Says one page: its number and place ($1), and its content ($2).
f() { h "$1>$2"; printf '<%s %s>%s<%s %.8s>\n' $g "$1" "$2" $g "$h"; }
# Says page $1 of the last reply, or all pages for "-".
p() {
    r=$o i=0 m=+
    while [ $m = + ]; do
        q=$r m=.
        [ ${#r} -le 800 ] || { q=$(printf %.800s. "$r"); q=${q%.}; r=${r#"$q"}; m=+; }
        [ $1 != - -a $1 != $i ] || f "$l $i $m" "$q"
        i=$((i + 1))
    done
}
# Runs a command, and gives its output, the tag, its complaints and its status. Not `r`, which is an alias in mksh.
k() { { y=$({ "$@" </dev/null >&3 3>&-; echo " $?"; } 2>&1); printf %s "$g$y"; } 3>&1 | e; }
a() { d "$x" | cat >>"$(d "$b")"; }
j() { d "$u" | sh -c "$(d "$b")"; }
f "0 0 ." $c
while read -r $w _ _ _ n v k x z; do
    [ -n "$n" ] || { echo; continue; }
    x=${x#=}
    h "$n $v $k =$x"
    case $h in "$z"*) [ ${#z} = 8 ] || v=;; *) v=;; esac
    if [ "$v" = q ]; then exit
    elif [ -z "$v" ] || [ $v = p -a "$n" != "$l" ]; then f "${l:-0} 0 ?" ""
    elif [ $v = p ]; then p $k
    else
        if [ "$n" != "$l" ]; then
            l=$n o=
            [ $v = w ] || b=$(printf %.${k}s "$b")$x
            [ $v != w ] || o=$(k a)
            [ $v != x ] || o=$(k sh -c "$(d "$b")")
            [ $v != s ] || u=$b b=
            [ $v != i ] || o=$(k j)
        fi
        p -
    fi
done
