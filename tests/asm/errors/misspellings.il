// Every mistake is reported in one run, each with the likeliest spelling.
.assembly extern mscorlib {}
.assembly misspellings {}

.class Counter
{
    .field static int32 total
    .methd static void Skipped() { ret }
    .method pubilc static void Also() { ret }
    .method instance void Add(int32 amount)
    {
        .locals (int32 index)
        ldcc.i4 1
        ldloc indx
        ldarg amuont
        ldloc amount
        ldsfld int32 Counter::totl
        ldsfld int64 Counter::total
        call void Counter::Add(int32)
        newobj instance void Countr::.ctor()
        call void System.Console::WriteLine()
        call void [mscorlb]System.Console::WriteLine()
        ldsfld int Counter::total
        box !Item
        br finsih
    finish:
        ret
    }
}

// expect-error: :8:5: error: unknown directive '.methd'; did you mean '.method'?
// expect-error: :9:13: error: expected a type, but found 'pubilc'; did you mean 'public'?
// expect-error: :13:9: error: unknown instruction 'ldcc.i4'; did you mean 'ldc.i4'?
// expect-error: :14:15: error: there is no local named 'indx'; did you mean 'index'?
// expect-error: :15:15: error: there is no argument named 'amuont'; did you mean 'amount'?
// expect-error: :16:15: error: 'amount' is an argument, not a local: use ldarg, ldarga or starg
// expect-error: :17:31: error: the class 'Counter' has no field 'totl'; did you mean 'total'?
// expect-error: :18:31: error: the class 'Counter' has no field 'total' of this type
// expect-error: :19:28: error: the class 'Counter' has no method 'Add' that is static; write 'instance' before the
// expect-error: :20:30: error: the class 'Countr' is not defined; did you mean 'Counter'?
// expect-error: :21:19: error: the class 'System.Console' is not defined; if another assembly has it, name that, as
// expect-error: :22:20: warning: no '.assembly extern mscorlb' is declared, so any version of it will do; did you
// expect-error: :23:16: error: 'int' is not a type in IL; did you mean 'int32'?
// expect-error: :24:14: error: this class (as '!' means) has no generic parameter 'Item'
// expect-error: :25:12: error: the label 'finsih' is not defined in this method; did you mean 'finish'?
