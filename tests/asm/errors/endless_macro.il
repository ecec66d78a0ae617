#define AGAIN "AGAIN AGAIN"
AGAIN

// expect-error: :2:1: error: macros or #include files expand without end here; does one use itself?
