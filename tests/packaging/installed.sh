# Usage: check_installed PREFIX
# Uses what lies there, and nothing of the checkout.
check_installed() {
    local prefix=$1 examples=$1/share/doc/ilk/examples
    local -x PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig
    [[ $(command -v ilk) == "$prefix/bin/ilk" && ! -e $prefix/bin/ilasm ]]

    says 'Hello from IL!' ilk run "$examples/hello.il"
    says 'ret' ilk native "$examples/loop.il"
    "$prefix/libexec/ilk/ilasm" -quiet "$examples/hello.il" -output=hello.exe
    says 'ldstr' "$prefix/libexec/ilk/ildasm" hello.exe
    says '--gc-stress' mandoc -T html "$prefix/share/man/man1/ilk-run.1.gz"
    [[ -s $prefix/share/bash-completion/completions/ilk ]]

    says 'soname: [libilk.so.0]' readelf -d "$prefix/lib/libilk.so"
    diff <(nm -D --defined-only --just-symbols "$prefix/lib/libilk.so" | sort) \
        <(cat "$prefix"/include/ilk/*.h | tr '\n' ' ' | grep -oP 'ILK_API [^;(#]*\b\Kilk_\w+(?=\()' |
            grep -vx ilk_plugin_start | sort)
    cc -std=c11 -Wall -Wextra -Wpedantic -Werror -fsyntax-only $(pkg-config --cflags ilk) -x c "$prefix"/include/ilk/*.h

    [[ "ilk $(pkg-config --modversion ilk)" == "$(ilk --version)" ]]
    cc "$examples/embed.c" $(pkg-config --cflags --libs ilk) -Wl,-rpath,"$prefix/lib" -o embed
    says '42' ./embed
    cc -shared -fPIC "$examples/argument_changer.c" $(pkg-config --cflags --libs ilk) -o changer.so
    says '190' ilk run --plugin changer.so=Account::Deposit "$examples/this.il"

    mkdir user
    cat >user/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.21)
project(user C)
find_package(ilk 0.1 REQUIRED)
add_executable(embed "$examples/embed.c")
target_link_libraries(embed ilk::ilk)
END
    cmake -S user -B user/build --log-level=WARNING -DCMAKE_PREFIX_PATH="$prefix"
    cmake --build user/build
    says '42' user/build/embed
}
