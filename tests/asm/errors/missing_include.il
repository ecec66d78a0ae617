.assembly a {}
#include "absent.inc"

// expect-error: :2:1: error: cannot read 'absent.inc': No such file or directory
