/* Code that tests a range of an enum's members, or counts from one to another, relies on their order. It says so with
 * this assertion, so that moving or inserting a member stops the build. */
#ifndef ILK_BASE_ENUMS_H
#define ILK_BASE_ENUMS_H

/* Asserts that each of up to 16 members directly follows the one before it. */
#define ASSERT_CONSECUTIVE(...)                                                                                        \
    _Static_assert(ENUMS_ARE_CONSECUTIVE(__VA_ARGS__, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1), \
                   "code relies on this order: " #__VA_ARGS__)

/* -1 pads the list, which must have ended by `end`. */
#define ENUMS_FOLLOW(a, b) ((int)(b) == -1 || (int)(b) == (int)(a) + 1)
#define ENUMS_ARE_CONSECUTIVE(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, end, ...)                            \
    (ENUMS_FOLLOW(a, b) && ENUMS_FOLLOW(b, c) && ENUMS_FOLLOW(c, d) && ENUMS_FOLLOW(d, e) && ENUMS_FOLLOW(e, f) && \
     ENUMS_FOLLOW(f, g) && ENUMS_FOLLOW(g, h) && ENUMS_FOLLOW(h, i) && ENUMS_FOLLOW(i, j) && ENUMS_FOLLOW(j, k) && \
     ENUMS_FOLLOW(k, l) && ENUMS_FOLLOW(l, m) && ENUMS_FOLLOW(m, n) && ENUMS_FOLLOW(n, o) && ENUMS_FOLLOW(o, p) && \
     (int)(end) == -1)

#endif
