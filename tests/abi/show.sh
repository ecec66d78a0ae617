# `ilk abi`, and the printf warning of `ilk verify`. compare-with-gcc checks the places themselves.
source "$(dirname "$0")/../harness/script.sh"

# Usage: shows SIGNATURE TEXT...     with each run of spaces taken as one
shows() {
    "$ilk" abi --no-code "$1" | tr -s ' ' >shown.txt
    for text in "${@:2}"; do
        says "$text" cat shown.txt
    done
}

shows 'int32 printf(string, ..., float64)' '2: float64 XMM0 [ESP+4] = [EBP+12]' 'AL 1,' 'result: int32 EAX EAX'
shows 'vararg native unsigned int f(int32&, class [mscorlib]System.String[], ..., float32, unsigned int8)' \
    'float32, as double XMM0 [ESP+8]' 'unsigned int8, as int EDX [ESP+16]' 'RAX EAX'
shows 'unsigned long long f(const char *s, FILE *out, int (*each)(void *, int), int rest[]);' 'RAX EDX:EAX' 'RCX [ESP+12]'
shows '.method static pinvokeimpl("c" stdcall) int32 f(string marshal(lpstr) s) cil managed preservesig' 'the callee'
shows 'off_t f(pid_t id /* 0 for this one */, void buf[restrict .size * .count], int last); // as a manual page has it' \
    'result: off_t RAX EAX' 'EDI [ESP]' 'buf RSI [ESP+4]' 'last EDX [ESP+8]'
shows 'float64 ( void )' 'result: float64 XMM0'
shows 'double f(void)' 'XMM0 ST0' 'nothing to pop'
shows 'int __stdcall f(int a)' 'who pops nothing to pop the callee'
shows 'struct p { double x; int y; }; struct p f(struct p)' 'XMM0 and RDI' 'SSE, INTEGER 12 bytes: MEMORY' \
    'at the address in [ESP]' 'the callee 4 bytes, the caller 12'
shows 'void f(struct { char c; int i; } __attribute__((packed)))' 'a member is misaligned'
shows 'void f(int, int, int, int, int, struct { long a, b; }, int last)' 'too few registers left' 'last R9D'

shows 'printf("a = %d\n", 10.0)' '4024000000000000: sign 0, exponent 402 (2^3), fraction 4000000000000' \
    '[ESP+4] 00000000 argument 2, low word' 'looks in ESI' 'something indeterminate "a = 0\n"'
shows 'printf("%d %d", 10.0)' 'indeterminate "0 1076101120"'
shows 'printf("%f %d", 7, 2.5)' 'it prints "2.500000 7"' 'argument 2 and the low word of argument 3'
shows "fprintf(stderr, \"%-4s|%*.1f|%c|%hhx|%lld%%\", \"ab\", 6, 1.25f, 'x', 511, -5LL)" '"ab | 1.2|x|ff|-5%" "ab | 1.2|x|ff|-5%"'
shows 'printf("%ld %d", 1LL, 2)' 'it prints "1 2" "1 0"'
shows 'printf("%s", 5)' 'indeterminate'
shows 'printf("%y", 5)' '%y is no conversion'

says 'holds 4024000000000000' "$ilk" abi 'printf("a = %d\n", 10.0)'
if [[ -x ${ilk}32 ]]; then
    says 'mov dword ptr [esp+0x8], 0x40240000' "$ilk" abi 'printf("a = %d\n", 10.0)'
    says 'mov eax, 0x1' "${ilk}32" abi 'printf("a = %d\n", 10.0)'
    says 'fstp' "$ilk" abi 'double f(void)'
fi
says '"al": 1' "$ilk" abi --json 'printf("a = %d\n", 10.0)'
says '"prints": "a = 0\n"' "$ilk" abi --json --no-code 'printf("a = %d\n", 10.0)'
"$ilk" abi --no-code --html page.html 'printf("<b>%d", 10.0)'
says '<td>"&#60;b&#62;0"</td>' cat page.html

exits 1 "signature:1:14: error: unknown type 'flaot'; did you mean 'float'?" "$ilk" abi 'int f(int a, flaot b)'
exits 1 '             ^' "$ilk" abi 'int f(int a, flaot b)'
exits 1 "expected ',' or ')'" "$ilk" abi 'int f(int a'
exits 1 'never closed' "$ilk" abi 'printf("a)'
exits 1 'long double' "$ilk" abi 'long double f(void)'
exits 1 'too large' "$ilk" abi 'void f(struct { double a[60000][60000]; })'
exits 1 'nested more than' "$ilk" abi "void f($(printf 'struct { %.0s' {1..100})"
exits 1 'cannot read it' "$ilk" abi missing.il
exits 2 'one signature in quotes' "$ilk" abi int 'f(void)'

# Every beginning of a signature is either shown or refused with a caret.
whole='typedef union { float f[2]; struct s { char *c; } s; } u; u printf("%5.*Lf\x41\7%", ..., u x, -1.5f, 0x7UL, NULL)'
for ((length = 0; length <= ${#whole}; length++)); do
    "$ilk" abi --no-code "${whole:0:length}" >said.txt 2>&1 || grep -q 'signature:1:.*error' said.txt
done

# Usage: program FORMAT LOADS TYPES
program() {
    cat >call.il <<END
.assembly extern mscorlib {} .assembly caller {}
.method static pinvokeimpl("libc" as "printf" cdecl) vararg int32 print(string format) preservesig {}
.method static void main() { .entrypoint ldstr "$1" $2 call vararg int32 print(string, ..., $3) pop ret }
END
}

program 'a = %d\n' 'ldc.r8 10.0' float64
says 'warning: in the format of printf, %d wants an int, but argument 2 is float64' "$ilk" verify call.il
says 'on x86-64 it reads ESI' "$ilk" verify call.il
says 'on IA-32 it reads [ESP+4], which holds the low word of argument 2, and prints 0' "$ilk" verify call.il
says 'string format' "$ilk" abi --no-code call.il -m print
says '"a = 0\n"' "$ilk" abi call.il -m main
exits 1 "no method matches 'mian'" "$ilk" abi call.il -m mian
[[ ! -x ${ilk}32 ]] || says 'a = 0' "$ilk" run --arch x86 call.il
program '%ld' 'ldc.i8 1' int64
says '%ld wants a long, but argument 2 is int64' "$ilk" verify call.il
program '%d %s' 'ldc.i4 1' int32
says '%s wants a pointer, but no argument is left' "$ilk" verify call.il
program '%d' 'ldc.i4 1 ldc.i4 2' 'int32, int32'
says 'no conversion for argument 3' "$ilk" verify call.il
program '%c %.*f %s %zu %%' 'ldc.i4 1 ldc.i4 2 ldc.r4 3 ldnull ldc.i4 4 conv.u' 'char, int16, float32, string, native uint'
omits warning "$ilk" verify call.il

exits 1 'must be the last of several' "$ilk" abi 'void f(struct { int rest[]; int n; } a)'
exits 1 'a union cannot have' "$ilk" abi 'void f(union { int n; int rest[]; } a)'
says '0 bytes: NO_CLASS' "$ilk" abi 'void f(struct {} a)'
