# The cache, for C# that only the SDK's compiler accepts. launch/cache.sh has the rest.
source "$(dirname "$0")/../harness/script.sh"
export ILK_CACHE=$scratch/cache

hits() { TMPDIR=$scratch/none says "$1" "$ilk" run a.cs; }
misses() { TMPDIR=$scratch/none exits 1 'cannot make a folder' "$ilk" run "$@" a.cs; }

# An installation whose reference assemblies can be replaced.
mkdir -p root/packs
ln -s "$DOTNET_ROOT"/{shared,sdk} root
cp -rs "$DOTNET_ROOT/packs/Microsoft.NETCore.App.Ref" root/packs
export DOTNET_ROOT=$scratch/root

echo 'Console.WriteLine($"on {Environment.Version.Major}");' >a.cs
says 'on 10' "$ilk" run a.cs
hits 'on 10'
misses --class-library mono

reference=$(ls root/packs/*/*/ref/*/System.Console.dll | tail -n 1)
original=$(readlink "$reference")
cp -p --remove-destination "$original" "$reference"
misses
ln -sf "$original" "$reference"
hits 'on 10'
touch "$(dirname "$reference")/Another.dll"
misses
