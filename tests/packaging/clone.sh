# `make install` in a clone of the tree as it stands, which is then deleted. It builds unoptimised, to be quick.
source "$(dirname "$0")/../harness/script.sh"
source "$tests/packaging/installed.sh"

origin=(git --git-dir="$PWD/ilk.git" --work-tree="$tests/.." -c user.name=test -c user.email=test -c commit.gpgsign=false)
git init --quiet --bare ilk.git
"${origin[@]}" add --all
"${origin[@]}" commit --quiet --no-verify --message 'The tree'
git clone --quiet "file://$PWD/ilk.git" clone

((EUID != 0)) || chown nobody clone
env -u MAKEFLAGS make -C clone install PREFIX="$PWD/first" CMAKE_OPTIONS='-DCMAKE_BUILD_TYPE=None -DILK_IA32=OFF' >make.log
[[ $(stat -c %u clone) == $(stat -c %u clone/build/install_manifest.txt) ]]
rm -rf clone
mv first moved
check_installed "$PWD/moved"
