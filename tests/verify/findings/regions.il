// How try blocks and handlers nest, and how control enters and leaves them.
.assembly extern mscorlib {}
.assembly regions {}

.method static void IntoTry() { br.s in .try { nop in: leave.s end } finally { endfinally } end: ret } // error: br.s goes into the middle of the try block
.method static void IntoHandler() { br.s in .try { leave.s end } finally { in: endfinally } end: ret } // error: into the finally handler
.method static void OutOfTry() { .try { br.s end } finally { endfinally } end: ret } // error: the way out is leave
.method static void OffTry() { .try { nop } fault { endfault } ret } // error: control runs on out of the try block
.method static void OffCatch() { .try { leave.s end } catch object { pop } end: ret } // error: control runs on out of the catch handler
.method static void LeaveFinally() { .try { leave.s end } finally { leave.s end } end: ret } // error: the way out is endfinally
.method static void Return() { .try { ret } finally { endfinally } } // error: ret cannot stand in the try block
.method static void Laden() { ldnull .try { pop leave.s end } finally { endfinally } end: ret } // error: the stack must be empty on entry
.method static void EndFinally() { endfinally } // error: directly in a finally or fault handler
.method static void EndFilter() { ldc.i4.1 endfilter } // error: must stand in a filter
.method static void Verdict() { .try { leave.s end } filter { endfilter } { pop leave.s end } end: ret } // error: [object caught at line 15]
.method static void Rethrow() { .try { leave.s end } finally { rethrow } end: ret } // error: must stand in a catch handler
.method static void Allocate() { .try { leave.s end } finally { ldc.i4.4 localloc pop endfinally } end: ret } // error: localloc cannot stand in
.method static void NoRoom() { .maxstack 0 .try { leave.s end } catch object { pop leave.s end } end: ret } // error: .maxstack is 0

.method static void Overlap()
{
a:  nop
b:  nop // error: this try block overlaps the try block that starts at line 22
c:  leave.s g
d:  endfinally
e:  endfinally
g:  ret
    .try a to c finally handler d to e
    .try b to d finally handler e to g
}

.method static void OuterFirst()
{
a:  leave.s g // error: must have its clause listed before
b:  endfinally
c:  endfinally
g:  ret
    .try a to c finally handler c to g
    .try a to b finally handler b to c
}

.method static void Restart() { .try { leave.s end } catch object { again: pop br.s again } end: ret } // error: at the handler's start it holds [object caught
.method static void Eager() { .try { leave.s end } catch object { .try { pop leave.s end } fault { endfault } } end: ret } // error: needs an empty stack

.method static void Retry() { .try { nop again: leave.s end } catch object { pop leave.s again } end: ret }
.method static void IntoStart() { br.s in .try { in: leave.s end } catch string { pop leave.s end } catch object { rethrow } end: ret }
