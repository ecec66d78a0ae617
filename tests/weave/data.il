// Data of every kind that the rewriter has to move: overlapping, read-only, with addresses, and v-table fix-ups.
.assembly extern mscorlib { }
.assembly data { }
.class explicit value Six { .pack 1  .size 6 }

.data cil Fixed = int64(0x0102030405060708)
.data Whole = int16(1)
.data Part = { int16(2), int16(3) }
.data Address = &(Fixed)
.data Slots = int32(0) [2]
.vtfixup [2] int32 fromunmanaged at Slots

.field static int64 fixed at Fixed
.field static valuetype Six whole at Whole
.field static int16 part at Part
.field static int32 address at Address

.method static void First() { .vtentry 1 : 2  ret }
.method static void Second() { .vtentry 1 : 1  ret }
