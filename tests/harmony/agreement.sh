# One assembly of patches gives the same output through Harmony on .NET, under `ilk run`, and after `ilk weave`.
source "$(dirname "$0")/../harness/script.sh"
source "$tests/harmony/sdk.sh"
csc program "$tests/harmony/program.cs"
csc patches "$tests/harmony/patches.cs" -target:library -r:program.dll -r:"$harmony"

"$dotnet" program.dll "$harmony" patches.dll >harmony.txt
grep -q 'threw a replacement' harmony.txt
"$ilk" run --patch patches.dll program.dll | diff harmony.txt -
mkdir woven
"$ilk" weave program.dll --patch patches.dll -o woven/program.dll --runtimeconfig
"$dotnet" woven/program.dll | diff harmony.txt -
omits 0Harmony "$ilk" dis woven/program.dll
echo "Harmony, ilk run and ilk weave agree on $(wc -l <harmony.txt) lines"
