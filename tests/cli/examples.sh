# Every command's --help has examples, and they work. Its manual page is sound, and has all of its options.
source "$(dirname "$0")/../harness/script.sh"
export ASAN_OPTIONS=detect_leaks=0 PATH=${ilk%/*}:$PATH ILK_CACHE=$scratch/cache
cp -r "$tests"/../examples/* .
ilk asm hello.il -o hello.exe

commands=$(ilk help | sed -n 's/^  \([a-z]*\) .*/\1/p')
(($(wc -w <<<"$commands") >= 14))
for command in $commands; do
    ilk "$command" --help >help.txt
    sed '1,/^Examples:/d' help.txt >examples.txt
    grep -q "ilk $command" examples.txt
    bash -e -o pipefail examples.txt </dev/null >said.txt 2>&1 || { cat examples.txt said.txt && false; }

    ilk help --man "$command" >page.1
    mandoc -T lint -W error page.1
    mandoc -T ascii -O width=200 page.1 | sed 's/.\x08//g' >page.txt
    { sed -n 's/^ \+\(-[^ ]*\( [^ ]\+\)*\)  .*/\1/p' help.txt && sed 's/^  //' examples.txt; } | while read -r line; do
        grep -qF -- "$line" page.txt
    done
    says "ilk\\-$command(1)" ilk help --man
done

# So do those of the README.
ln -s "$tests/../examples" examples
grep '^ilk .*  \|^ilk .*\.exe$' "$tests/../README.md" >readme.txt
(($(wc -l <readme.txt) >= 9))
bash -e readme.txt </dev/null >said.txt 2>&1 || { cat said.txt && false; }
