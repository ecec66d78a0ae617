# CPack runs this on the files that it is about to pack. Debian wants two of them elsewhere.
set(share ${CPACK_TEMPORARY_DIRECTORY}/usr/share)
file(RENAME ${share}/zsh/site-functions ${share}/zsh/vendor-completions)
file(COPY_FILE ${share}/doc/ilk/LICENSE ${share}/doc/ilk/copyright)
