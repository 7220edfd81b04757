// The puppets' end of the talk with the bench, which engines/tracer describes.
#ifndef ETHOGRAM_WORDS_H
#define ETHOGRAM_WORDS_H

#include <ethogram.h>

#ifdef __cplusplus
extern "C" {
#endif

// Ends the program with the library's message, unless the code is ETHOGRAM_OK.
void must(EthogramCode code);

// The whole file, for the caller to free.
char* read_file(const char* path, size_t* length);

// Sends what has been printed, and reads the bench's next line. False if there is none.
bool hear(void);

// The next word of that line, or null.
char* next_word(void);

// All that is left of it.
char* rest_of_line(void);

// The next word as a value. A text lasts until the next line. False if there is none.
bool next_value(EthogramValue* value);

// Prints a line that ends in these values.
void say(const char* call, uint32_t subject, const uint64_t* handle, const EthogramValue* values, size_t count);

// These ask the bench, and read its answer.
EthogramValue hear_value(void);
EthogramStatus hear_status(void);

#ifdef __cplusplus
}
#endif
#endif
