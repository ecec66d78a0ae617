// host.c adds this to a runtime that is already running.
.assembly added {}
.method static int32 three() { ldc.i4.3 ret }
