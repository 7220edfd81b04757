#define _POSIX_C_SOURCE 200809L  // NOLINT(bugprone-reserved-identifier): it asks for getline.

#include "words.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char* line;
static size_t line_room;
static char* unread;

static _Noreturn void fail(const char* message) {
    fprintf(stderr, "%s\n", message);
    exit(2);
}

void must(EthogramCode code) {
    if (code != ETHOGRAM_OK) fail(ethogram_last_error());
}

char* read_file(const char* path, size_t* length) {
    FILE* file = fopen(path, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0) fail("The export cannot be read.");
    *length = (size_t)ftell(file);
    rewind(file);
    char* text = malloc(*length + 1);
    if (!text || fread(text, 1, *length, file) != *length) fail("The export cannot be read.");
    fclose(file);
    return text;
}

bool hear(void) {
    fflush(stdout);
    if (getline(&line, &line_room, stdin) < 0) return false;
    line[strcspn(line, "\n")] = 0;
    unread = line;
    return true;
}

char* rest_of_line(void) { return unread; }

char* next_word(void) {
    char* word = unread;
    unread += strcspn(unread, " ");
    if (*unread) *unread++ = 0;
    return *word ? word : NULL;
}

typedef union {
    float number;
    uint32_t bits;
} Bits;

// Moves past a number, and the comma after it.
static uint32_t next_part(char** parts) {
    const uint32_t number = (uint32_t)strtoul(*parts, parts, 10);
    if (**parts == ',') ++*parts;
    return number;
}

static float next_number(char** parts) { return (Bits){.bits = next_part(parts)}.number; }

bool next_value(EthogramValue* value) {
    char* word = next_word();
    if (!word) return false;
    char* parts = word + 1;
    switch (*word) {
        case 'y':
            *value = (EthogramValue){ETHOGRAM_TYPE_YES_NO, {.yes_no = *parts == '1'}};
            break;
        case 'w':
            *value = (EthogramValue){ETHOGRAM_TYPE_WHOLE, {.whole = (int32_t)strtol(parts, NULL, 10)}};
            break;
        case 'f':
            *value = (EthogramValue){ETHOGRAM_TYPE_NUMBER, {.number = next_number(&parts)}};
            break;
        case 'c':
            *value = (EthogramValue){ETHOGRAM_TYPE_CHOICE, {.option = next_part(&parts)}};
            break;
        case 'h':
            *value = (EthogramValue){ETHOGRAM_TYPE_THING, {.thing = strtoull(parts, NULL, 10)}};
            break;
        case 'p':
            value->type = ETHOGRAM_TYPE_POSITION;
            for (int axis = 0; axis < 3; ++axis) value->data.position[axis] = next_number(&parts);
            break;
        case 't':
            // The text is shorter than its word, and takes its place.
            *value = (EthogramValue){ETHOGRAM_TYPE_TEXT, {.text = word}};
            while (*parts) *word++ = (char)next_part(&parts);
            *word = 0;
            break;
        default:
            *value = (EthogramValue){ETHOGRAM_TYPE_NOTHING, {0}};
    }
    return true;
}

static uint32_t bits_of(float number) { return (Bits){.number = number}.bits; }

static void print_value(const EthogramValue* value) {
    const EthogramData* data = &value->data;
    switch (value->type) {
        case ETHOGRAM_TYPE_YES_NO:
            printf(" y%d", data->yes_no != 0);
            break;
        case ETHOGRAM_TYPE_WHOLE:
            printf(" w%" PRId32, data->whole);
            break;
        case ETHOGRAM_TYPE_NUMBER:
            printf(" f%" PRIu32, bits_of(data->number));
            break;
        case ETHOGRAM_TYPE_CHOICE:
            printf(" c%" PRIu32, data->option);
            break;
        case ETHOGRAM_TYPE_THING:
            printf(" h%" PRIu64, data->thing);
            break;
        case ETHOGRAM_TYPE_POSITION:
            printf(" p");
            for (int axis = 0; axis < 3; ++axis) printf("%" PRIu32 ",", bits_of(data->position[axis]));
            break;
        case ETHOGRAM_TYPE_TEXT:
            printf(" t");
            for (const char* letter = data->text; *letter; ++letter) printf("%d,", (unsigned char)*letter);
            break;
        default:
            printf(" n");
    }
}

void say(const char* call, uint32_t subject, const uint64_t* handle, const EthogramValue* values, size_t count) {
    printf("@ %s %" PRIu32, call, subject);
    if (handle) printf(" %" PRIu64, *handle);
    for (size_t place = 0; place < count; ++place) print_value(&values[place]);
    printf("\n");
}

EthogramValue hear_value(void) {
    EthogramValue value;
    if (!hear() || !next_value(&value)) fail("The bench gave no value.");
    return value;
}

EthogramStatus hear_status(void) {
    if (!hear()) fail("The bench gave no status.");
    return (EthogramStatus)strtol(line, NULL, 10);
}
