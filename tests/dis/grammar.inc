#ifndef ANSWER
    this is not ILAsm, and "is never closed
#else
    .imagebase 0x10000000;
#endif
