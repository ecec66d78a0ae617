/* What calls.cs calls: functions that do next to nothing. */
#include <string.h>

typedef struct point {
    double x, y;
} point;

int add(int a, int b);
point shift(point p, double by);
int measure(const char *text);
int call_back(int (*function)(int), int count);

int add(int a, int b)
{
    return a + b;
}

point shift(point p, double by)
{
    return (point){p.x + by, p.y + by};
}

int measure(const char *text)
{
    return (int)strlen(text);
}

int call_back(int (*function)(int), int count)
{
    int value = 0;
    while (count-- > 0)
        value = function(value);
    return value;
}
