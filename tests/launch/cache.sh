# The cache of compiled C#. Compiling needs TMPDIR, so a run that succeeds without one has used an entry.
source "$(dirname "$0")/../harness/script.sh"
export ASAN_OPTIONS=detect_leaks=0 ILK_CACHE=$scratch/cache

write() { echo "${2:-} class P { static void Main() { System.Console.WriteLine($1); } }" >a.cs; }
hits() { TMPDIR=$scratch/none says "$1" "$ilk" run "${@:2}" a.cs; }
misses() { TMPDIR=$scratch/none exits 1 'cannot make a folder' "$ilk" run "$@" a.cs; }
compiles() { says "$1" "$ilk" run "${@:2}" a.cs; }

says '0 entries' "$ilk" cache
write '"one"'
compiles one --no-cache
[[ ! -e cache ]]
compiles one
hits one
misses --no-cache
says "$scratch/cache: 1 entry" "$ilk" cache
entry=$(echo cache/*)
[[ $(stat -c %a cache "$entry") == $'700\n600' ]]
cp "$entry" whole

# The source counts by its contents and its place, and not by its time.
touch a.cs
hits one
cp -p a.cs first.cs
write '"two"'
touch -r first.cs a.cs
misses
cp first.cs a.cs
hits one
mkdir elsewhere
(cd elsewhere && cp ../a.cs . && misses)

# So do the places where the compiler looks for references, and ilk's build.
touch System.Xml.dll
misses
rm System.Xml.dll
MONO_PATH=$scratch misses
python3 - "$ilk" <<'END'
import sys
program = bytearray(open(sys.argv[1], "rb").read())
program[program.index(b"\x14\0\0\0\3\0\0\0GNU\0") + 16] ^= 1  # the build id
open("rebuilt", "wb").write(program)
END
chmod +x rebuilt
ilk=$scratch/rebuilt misses

# Damage: a changed byte, a cut, an addition, and things that are not files.
size=$(stat -c %s whole)
for _ in {1..20}; do
    offset=$(((RANDOM << 15 | RANDOM) % size))
    cp whole "$entry"
    printf "\\$(printf %o $(($(od -An -tu1 -j$offset -N1 whole) ^ 1 << RANDOM % 8)))" |
        dd of="$entry" bs=1 seek=$offset conv=notrunc status=none
    misses
    head -c $offset whole >"$entry"
    misses
done
cat whole whole >"$entry"
misses
rm "$entry"
mkfifo "$entry"
misses
rm "$entry"
ln -s ../whole "$entry"
misses
compiles one
hits one

# What others can write is neither read nor written.
chmod g+w "$entry"
misses
chmod g-w "$entry"
chmod o+w cache
misses
exits 1 'can write to it' "$ilk" cache
rm "$entry"
compiles one
[[ ! -e $entry ]]
chmod o-w cache

# A stack trace still has its lines.
write 'new int[0][System.Environment.ProcessorCount]'
exits 1 'a.cs:1' "$ilk" run a.cs
TMPDIR=$scratch/none exits 1 'a.cs:1' "$ilk" run a.cs

# A version that comes from the clock is not kept.
write '"dated"' '[assembly: System.Reflection.AssemblyVersion("1.0.*")]'
compiles dated
misses

# The entries that were used longest ago go first, and a file that is no entry stays.
write '"one"'
touch -d 2001-01-01 cache/notes.txt
truncate -s 200M cache/$(printf %032d 1).ilk cache/$(printf %032d 2).ilk
touch -d 2002-01-01 cache/$(printf %032d 2).ilk
compiles one
[[ -e cache/$(printf %032d 1).ilk && ! -e cache/$(printf %032d 2).ilk ]]
touch -d 2003-01-01 "$entry"
hits one
[[ $entry -nt first.cs ]]
says '0 entries' "$ilk" cache --clear
[[ $(ls cache) == notes.txt ]]
misses

# Twenty processes race to write one entry, while the folder is being emptied.
runs=()
for i in {1..20}; do
    "$ilk" run a.cs >"run$i.txt" 2>&1 &
    runs+=($!)
done
for run in "${runs[@]}"; do
    "$ilk" cache --clear >/dev/null
    wait "$run"
done
[[ $(cat run*.txt | grep -cx one) == 20 ]]

# Where the folder is, and that having none costs only time.
unset ILK_CACHE XDG_CACHE_HOME
export HOME=$scratch/home
compiles one
[[ ! -e home ]]
mkdir home
compiles one
hits one
says "$HOME/.cache/ilk: 1 entry" "$ilk" cache
XDG_CACHE_HOME=$scratch/xdg says "$scratch/xdg/ilk: 0 entries" "$ilk" cache
ILK_CACHE=/dev/null compiles one
exits 1 'there is no cache' env -u HOME "$ilk" cache

# A class library of the user's own, in which a reference and then the compiler are replaced.
mkdir -p mono/4.5
ln -s /usr/lib/mono/4.5/* mono/4.5
ln -s /usr/lib/mono/gac mono
compiles one --class-library mono/4.5
hits one --class-library mono/4.5
for file in System.Core.dll mcs.exe; do
    cp -p --remove-destination /usr/lib/mono/4.5/$file mono/4.5
    misses --class-library mono/4.5
    ln -sf /usr/lib/mono/4.5/$file mono/4.5
    hits one --class-library mono/4.5
done
