.assembly a {}
/* never closed

// expect-error: :2:1: error: this comment is never closed with '*/'
