// The checks that both languages' tests make. They run in a folder that holds their exports.
#ifndef ETHOGRAM_EXPECT_H
#define ETHOGRAM_EXPECT_H

#include <ethogram.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void expect_at(bool holds, const char* what, const char* file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: expected %s. The last error was: %s\n", file, line, what, ethogram_last_error());
    exit(1);
}

#define EXPECT(condition) expect_at((bool)(condition), #condition, __FILE__, __LINE__)
#define OK(call) EXPECT((call) == ETHOGRAM_OK)
#define REFUSED(call, code, words) EXPECT((call) == (code) && strstr(ethogram_last_error(), words) != NULL)

#endif
