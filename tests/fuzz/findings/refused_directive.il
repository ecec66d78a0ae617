// Recovery stopped at the very directive that had been refused, and so never ended.
// expect-error: ilk does not write .vtable
.assembly a {}
.vtable = (00)
