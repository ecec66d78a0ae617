// An instance method has a hidden first argument, the object that it was called on. So its own arguments start at 1.

.assembly extern mscorlib {}
.assembly this {}

.class Account
{
    .field private int32 balance

    .method public instance void .ctor()
    {
        ldarg.0                 // this
        call instance void [mscorlib]System.Object::.ctor()     // a constructor first runs its base's
        ret
    }

    .method public instance int32 Deposit(int32 amount)
    {
        ldarg.0                         // this                 kept for the stfld below
        ldarg.0                         // this this
        ldfld int32 Account::balance    // this balance
        ldarg.1                         // this balance amount
        add                             // this total
        stfld int32 Account::balance    //
        ldarg.0
        ldfld int32 Account::balance
        ret
    }
}

.method static void Main()
{
    .entrypoint

    newobj instance void Account::.ctor()           // account
    dup                                             // account account
    ldc.i4.s 70                                     // account account 70
    call instance int32 Account::Deposit(int32)     // account 70
    pop                                             // account
    ldc.i4.s 25                                     // account 25
    call instance int32 Account::Deposit(int32)     // 95
    call void [mscorlib]System.Console::WriteLine(int32)
    ret
}

// expect: 95
