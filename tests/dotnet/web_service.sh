# An ASP.NET Core service answers over HTTPS on loopback, and can be hooked, traced and profiled.
source "$(dirname "$0")/../harness/script.sh"
shopt -s nullglob

packs=("$DOTNET_ROOT"/packs/Microsoft.{NETCore,AspNetCore}.App.Ref/10.*/ref/net10.0)
frameworks=("$DOTNET_ROOT"/shared/Microsoft.AspNetCore.App/10.*)
if [[ ${#frameworks[@]} == 0 || ${packs[*]} != *AspNetCore* ]]; then
    echo "skipped: ASP.NET Core 10 is not installed"
    exit 77
fi

compilers=("$DOTNET_ROOT"/sdk/10.*/Roslyn/bincore/csc.dll)
references=()
for pack in "${packs[@]}"; do
    references+=("$pack"/*.dll)
done
"$ilk" run "${compilers[-1]}" -nologo -optimize+ "${references[@]/#/-r:}" -out:service.dll "$tests/dotnet/web_service.cs"
echo '{"runtimeOptions": {"framework": {"name": "Microsoft.AspNetCore.App", "version": "10.0.0"}}}' \
    >service.runtimeconfig.json

cat >expected.txt <<'TEXT'
1.1 200 text/plain hello
1.1 200 application/json {"id":7,"price":1.75}
2.0 200 application/json {"id":8,"price":2}
2.0 200 text/plain stored 9
2.0 400 application/problem+json
1.1 500
TEXT
"$DOTNET_ROOT/dotnet" service.dll | diff expected.txt -
"$ilk" run service.dll | diff expected.txt -

"${CC:-cc}" -shared -fPIC -I"$tests/../include" "$tests/../examples/argument_changer.c" -o changer.so
says '{"id":16,"price":4}' "$ilk" run --plugin ./changer.so=Shop::Find service.dll

says 'hooked ItemsController::Get(8)' "$ilk" run --before Log::Before -m 'ItemsController::*' service.dll

says '-> Shop::Find(this = Shop, id = 7)' "$ilk" trace -m 'Shop::*' -m '*.Http2Connection::ProcessHeadersFrameAsync' service.dll
grep -q 'Shop::Fail threw System.InvalidOperationException "closed"' said.txt
grep -q 'Http2Connection::ProcessHeadersFrameAsync' said.txt

says ItemsController::Post "$ilk" profile --counts service.dll
grep -qE '^ +2  Shop::Find$' said.txt
