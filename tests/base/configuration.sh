# How configuration files are read, on each architecture: encodings, faults, and which libraries a run loads.
source "$(dirname "$0")/../harness/script.sh"
export ASAN_OPTIONS=detect_leaks=0

cat >mapped.cs <<'END'
using System;
using System.Runtime.InteropServices;

class Mapped {
    [DllImport("café€")] static extern int abs(int number);
    [DllImport("café€")] static extern int toupper(int letter);

    static void Main() {
        Console.WriteLine($"{abs(-7)} {(char)toupper('a')}");
    }
}
END
mcs -codepage:utf8 mapped.cs
map='<dllmap dll="café€" target="libc.so.6"/>'

for program in "$ilk" "${ilk}32"; do
    [[ -x $program ]] || continue
    for encoding in UTF-8 UTF-16 Windows-1252; do
        echo "<?xml version='1.0' encoding='$encoding'?><configuration>$map</configuration>" |
            iconv -f UTF-8 -t $encoding >mapped.exe.config
        says '7 A' "$program" run mapped.exe
    done

    # What comes before a fault still counts, and the fault is reported once.
    printf '<configuration>\n%s\n<a></b></configuration>' "$map" >mapped.exe.config
    says '7 A' "$program" run mapped.exe
    [[ $("$program" run mapped.exe 2>&1 | grep -c 'mapped.exe.config: warning: line 3: mismatched tag') == 1 ]]
done

# Usage: loads LIBRARY PROGRAM
loads() { [[ $(LD_DEBUG=files "$ilk" run "$2" 2>&1) == *"file=$1"* ]]; }

loads libexpat mapped.exe
"$ilk" asm "$tests/../examples/hello.il" -o hello.exe
echo '<configuration><startup/></configuration>' >hello.exe.config
if loads libexpat hello.exe || loads libnettle hello.exe; then
    echo 'a library was loaded that the run does not need' >&2
    exit 1
fi

if [[ -x ${ilk}32 ]]; then
    cp "${ilk}32" alone32
    echo "<configuration>$map</configuration>" >mapped.exe.config
    [[ $(./alone32 run mapped.exe 2>&1 || true) == *'needs the program ilk beside ilk32'* ]]
fi
