// Text from a word processor or a web page. The no-break space before the first ldstr is fine.
.assembly pasted {}

.method static void Main()
{
    ldstr “curly”
    ldstr "half curly”
    ldstr "never closed
    call void 名前::‘x’()
    ret
}

// expect-error: :6:11: error: “ (U+201C) is a curly quote; replace it with a straight "
// expect-error: :7:22: error: ” (U+201D) is a curly quote; replace it with a straight "
// expect-error: :8:11: error: this string has no closing " on its line
// expect-error: :9:15: error: the class '名前' is not defined; if another assembly has it, name that, as in [mscorlib]名前
// expect-error: :9:19: error: ‘ (U+2018) is a curly quote; replace it with a straight '
