// A game in C that passes every call of its agent to the bench.

#include <ethogram.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "words.h"

enum { MEMBER = 1 };

typedef struct {
    EthogramCast cast;
    EthogramAgent agent;
    EthogramTeam team;
    EthogramEvent* events;
    size_t event_count;
} Puppet;

static bool sense(void* body, uint32_t sensor, const EthogramValue* arguments, size_t count, EthogramValue* answer) {
    (void)body;
    say("sense", sensor, NULL, arguments, count);
    *answer = hear_value();
    return true;
}

static bool list(void* body, uint32_t sensor, const EthogramValue* arguments, size_t argument_count, uint64_t* things,
                 size_t room, size_t* count) {
    (void)body;
    say("list", sensor, NULL, arguments, argument_count);
    if (!hear()) return false;
    for (EthogramValue thing; next_value(&thing); ++*count) {
        if (*count < room) things[*count] = thing.data.thing;
    }
    return true;
}

static EthogramStatus start(void* body, uint32_t action, uint64_t handle, const EthogramValue* arguments,
                            size_t count) {
    (void)body;
    say("start", action, &handle, arguments, count);
    return hear_status();
}

static EthogramStatus update(void* body, uint32_t action, uint64_t handle) {
    (void)body;
    say("update", action, &handle, NULL, 0);
    return hear_status();
}

static bool output(void* body, uint32_t action, uint64_t handle, uint32_t index, EthogramValue* answer) {
    (void)body;
    printf("@ output %" PRIu32 " %" PRIu64 " %" PRIu32 "\n", action, handle, index);
    *answer = hear_value();
    return true;
}

static bool stop(void* body, uint32_t action, uint64_t handle) {
    (void)body;
    say("stop", action, &handle, NULL, 0);
    return true;
}

static bool send(void* body, const EthogramEvent* event, const EthogramAudience* audience) {
    (void)audience;
    EthogramEventFields opened;
    must(ethogram_event_read(((Puppet*)body)->cast, event, &opened));
    say("send", opened.kind, NULL, opened.fields, opened.field_count);
    return true;
}

static const EthogramHost HOST = {
    .sense = sense, .list = list, .start = start, .update = update, .output = output, .stop = stop, .send = send};

static const EthogramDescription* description_of(EthogramCast cast) {
    const EthogramDescription* description = NULL;
    must(ethogram_cast_describe(cast, &description));
    return description;
}

static EthogramCast load(const char* path) {
    size_t length = 0;
    char* json = read_file(path, &length);
    EthogramCast cast;
    must(ethogram_cast_load(json, length, &cast));
    free(json);
    return cast;
}

static void* resized(void* memory, size_t bytes) {
    void* moved = realloc(memory, bytes);
    if (!moved) abort();
    return moved;
}

static void keep_event(Puppet* puppet) {
    const char* name = description_of(puppet->cast)->model.events[strtoul(next_word(), NULL, 10)].name;
    EthogramValue sender;
    next_value(&sender);
    EthogramValue fields[ETHOGRAM_MAX_FIELDS];
    size_t count = 0;
    while (count < ETHOGRAM_MAX_FIELDS && next_value(&fields[count])) ++count;
    puppet->events = resized(puppet->events, (puppet->event_count + 1) * sizeof(EthogramEvent));
    EthogramEvent* event = &puppet->events[puppet->event_count++];
    must(ethogram_event_make(puppet->cast, name, fields, count, event));
    event->has_sender = sender.type == ETHOGRAM_TYPE_THING;
    event->sender = event->has_sender ? sender.data.thing : 0;
}

static EthogramStatus tick(Puppet* puppet) {
    const double seconds = strtod(next_word(), NULL) / 1e9;
    if (puppet->team.id) {
        must(ethogram_team_consult(puppet->team, MEMBER, puppet->agent, puppet->events, puppet->event_count));
        must(ethogram_team_revise(puppet->team, seconds));
        must(ethogram_team_instruct(puppet->team, MEMBER, puppet->agent));
    }
    EthogramStatus status;
    must(ethogram_agent_tick(puppet->agent, seconds, puppet->events, puppet->event_count, &status));
    puppet->event_count = 0;
    return status;
}

static void restore_team(Puppet* puppet) {
    if (!puppet->team.id) return;
    size_t length = 0;
    ethogram_team_save(puppet->team, NULL, 0, &length);
    uint8_t* bytes = resized(NULL, length);
    must(ethogram_team_save(puppet->team, bytes, length, &length));
    must(ethogram_team_free(puppet->team));
    must(ethogram_team_restore(puppet->cast, NULL, bytes, length, &puppet->team));
    free(bytes);
}

static void restore_agent(Puppet* puppet) {
    size_t length = 0;
    ethogram_agent_save(puppet->agent, NULL, 0, &length);
    uint8_t* bytes = resized(NULL, length);
    must(ethogram_agent_save(puppet->agent, bytes, length, &length));
    must(ethogram_agent_free(puppet->agent));
    must(ethogram_agent_restore(puppet->cast, bytes, length, NULL, NULL, &puppet->agent));
    must(ethogram_agent_attach(puppet->agent, &HOST, puppet));
    free(bytes);
}

static void reload(Puppet* puppet) {
    const EthogramCast patched = load(rest_of_line());
    must(ethogram_agent_reload(puppet->agent, patched));
    must(ethogram_cast_free(puppet->cast));
    puppet->cast = patched;
}

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    Puppet puppet = {.cast = load(argv[1])};
    must(ethogram_agent_new(puppet.cast, NULL, NULL, 0, &puppet.agent));
    must(ethogram_agent_attach(puppet.agent, &HOST, &puppet));
    if (description_of(puppet.cast)->behaviours[0].has_team)
        must(ethogram_team_new(puppet.cast, NULL, 0, &puppet.team));

    for (const char* order; hear() && (order = next_word());) {
        if (strcmp(order, "event") == 0) {
            keep_event(&puppet);
        } else if (strcmp(order, "tick") == 0) {
            printf("@ done %" PRId32 "\n", tick(&puppet));
        } else {
            (strcmp(order, "save") == 0 ? restore_agent : reload)(&puppet);
            restore_team(&puppet);
            printf("@ done 0\n");
        }
    }
    free(puppet.events);
    must(ethogram_team_free(puppet.team));
    must(ethogram_agent_free(puppet.agent));
    must(ethogram_cast_free(puppet.cast));
    return 0;
}
