// %d is handed a double. IA-32 prints its low word, which is 0. x86-64 prints whatever ESI happens to hold.

.assembly extern mscorlib {}
.assembly printf {}

.method static pinvokeimpl("libc" cdecl) vararg int32 printf(string format) preservesig {}

.method static void main()
{
    .entrypoint
    ldstr "a = %d\n"
    ldc.r8 10.0
    call vararg int32 printf(string, ..., float64)
    pop
    ret
}

// skip-mode: default (what it prints is whatever the register happens to hold)
