// Such a class has none of Object's slots, and looking for its finalizer read past them.
// expect-error: cannot load the type Orphan: its base, <Module>, holds the global members
.assembly extern mscorlib {}
.assembly finding {}
.class public Orphan extends '<Module>' {}
