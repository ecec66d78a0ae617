# What a process inherits from whoever starts it, and what others may do to it.
source "$(dirname "$0")/../harness/script.sh"
export ASAN_OPTIONS=detect_leaks=0:handle_segv=0
cp "$tests"/../examples/{hello.il,calls.cs} .
ulimit -c 0

for program in "$ilk" "${ilk}32"; do
    [[ ! -x $program ]] || (ulimit -f 100 && says 'Hello from IL!' "$program" run hello.il)
done
says '2' env --ignore-signal=CHLD "$ilk" run calls.cs

# A SIGSEGV that was sent is no null reference, and ends the process.
echo '.assembly a {} .method static pinvokeimpl("libc") int32 raise(int32) {}
      .method static int32 Main() { .entrypoint ldc.i4 11 call int32 raise(int32) ret }' >raise.il
status=0
("$ilk" run raise.il; exit) 2>/dev/null || status=$?
((status == 128 + 11))

# sendfile refuses this file.
echo 'class P { static void Main() { System.IO.File.Copy("/proc/self/cmdline", "copy.txt"); } }' >copy.cs
"$ilk" run copy.cs
grep -qa copy.cs copy.txt

bash -c 'echo $$ >pid; echo stale >/tmp/perf-$$.map; exec "$0" run --perf-map hello.il' "$ilk"
mv "/tmp/perf-$(<pid).map" perf.map
grep -qE '^[0-9a-f]+ [0-9a-f]+ .*Main' perf.map
omits stale cat perf.map
