# The Debian package of this build. It is unpacked in the scratch folder, so the system is not changed.
source "$(dirname "$0")/../harness/script.sh"
source "$tests/packaging/installed.sh"

manifest() { cat "${ilk%/*}/install_manifest.txt" 2>/dev/null || true; }
installed=$(manifest)
cpack -D CPACK_DEBIAN_COMPRESSION_TYPE=none --config "${ilk%/*}/CPackConfig.cmake"
[[ $(manifest) == "$installed" ]]
for needed in libc6 libmd0 libexpat1 libnettle8 zlib1g libzydis libmono-corlib4.5-dll; do
    says "$needed" dpkg-deb --field ilk_*.deb Depends
done
says 'Inst ilk' apt-get --simulate --reinstall install ./ilk_*.deb
dpkg-deb --extract ilk_*.deb root
check_installed "$PWD/root/usr"
says 'Unicode' cat root/usr/share/doc/ilk/LICENSE.ICU
[[ ! -e ${ilk}32 ]] || says 'Hello from IL!' root/usr/bin/ilk run --arch x86 hello.exe
