# Signing by asm, ilasm and weave, as Mono's sn judges it, and what is said when a signature is lost.
source "$(dirname "$0")/../harness/script.sh"
cat >app.il <<'END'
.assembly app {}
.data Text = char*("in a second section")
.method static void Hook() { ret }
.method static void Main() { .entrypoint ret }
END
sn -q -k 1024 small.snk >/dev/null
sn -q -k 2048 large.snk >/dev/null
sn -q -p small.snk public.snk >/dev/null

is_signed() {
    says 'is strongnamed' sn -vf "$1"
}

token_of() {
    sn -q "$@" | grep 'Public Key Token'
}

[[ -z $("$ilk" asm app.il -o app.exe --key small.snk 2>&1) ]]
is_signed app.exe
[[ $(token_of -T app.exe) == "$(token_of -t public.snk)" ]]
"$ilk" asm app.il -o same.exe --key small.snk
cmp app.exe same.exe
"$ilk" ilasm -quiet app.il -output=large.exe -key=large.snk -pdb
is_signed large.exe
"$ilk" ilasm -quiet app.il -output=wide.exe -key=small.snk -x64
is_signed wide.exe

# A public key alone leaves room for sn to sign in.
"$ilk" asm app.il -o delayed.exe --key public.snk
exits 1 'delay-signed' sn -vf delayed.exe
omits signature "$ilk" weave delayed.exe -o delayed.exe --before Hook
sn -q -R delayed.exe small.snk >/dev/null
is_signed delayed.exe

says "loses the strong name's signature" "$ilk" weave app.exe -o woven.exe --before Hook
exits 1 'delay-signed' sn -vf woven.exe
[[ -z $("$ilk" weave app.exe -o woven.exe --before Hook --key small.snk 2>&1) ]]
is_signed woven.exe
for key in '' '--key small.snk'; do
    [[ -z $("$ilk" weave woven.exe -o again.exe --before Hook $key 2>&1) ]]
    cmp woven.exe again.exe
done
says 'public key token changes' "$ilk" weave woven.exe -o other.exe --before Hook --key large.snk
is_signed other.exe

"$ilk" dis app.exe -o listing.il
says 'gets no signature' "$ilk" asm listing.il -o copy.exe
[[ -z $("$ilk" asm listing.il -o copy.exe --key small.snk 2>&1) ]]
is_signed copy.exe

# The fifth directory of the optional header is Authenticode's.
python3 - <<'END'
import struct
image = bytearray(open("app.exe", "rb").read())
struct.pack_into("<II", image, 0x80 + 24 + 96 + 4 * 8, len(image), 16)
open("published.exe", "wb").write(image + struct.pack("<IHH8x", 16, 0x200, 2))
END
says 'loses the Authenticode signature' "$ilk" weave published.exe -o woven.exe --before Hook --key small.snk
is_signed woven.exe
says 'Authenticode signature' "$ilk" dis published.exe -o listing.il

head -c 200 small.snk >short.snk
{ head -c 20 small.snk; head -c 128 /dev/zero | tr '\0' '\177'; tail -c +149 small.snk; } >mixed.snk
exits 1 "cannot read 'absent.snk'" "$ilk" asm app.il -o bad.exe --key absent.snk
exits 1 "is not a strong name's key" "$ilk" asm app.il -o bad.exe --key app.il
exits 1 'the key pair is damaged' "$ilk" asm app.il -o bad.exe --key short.snk
exits 1 'cannot sign' "$ilk" weave app.exe -o bad.exe --before Hook --key mixed.snk
exits 1 'no .assembly' "$ilk" asm <(tail -n +2 app.il) -o bad.exe --key small.snk
[[ ! -e bad.exe ]]
