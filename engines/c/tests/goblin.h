// A game for the dungeon's goblin, which checks that each action that starts has exactly one end.
#ifndef ETHOGRAM_GOBLIN_H
#define ETHOGRAM_GOBLIN_H

#include "../puppet/words.h"
#include "expect.h"

// The offer's numbers, which are not the export's.
enum { HERO, HEALTH, LAIR, GOBLINS, POSITION_OF, DISTANCE_TO };
enum { SHOUT, STRIKE, REST, GO_TO };
enum { THE_HERO = 9 };

static const char* const GAITS[] = {"Run", "Creep"};
static const EthogramChoice CHOICES[] = {{"Gait", GAITS, 2}};
static const EthogramParameter THING[] = {{.name = "thing", .type = ETHOGRAM_TYPE_THING}};
static const EthogramParameter TARGET[] = {{.name = "target", .type = ETHOGRAM_TYPE_THING}};
static const EthogramParameter WORDS[] = {{.name = "words", .type = ETHOGRAM_TYPE_TEXT}};
static const EthogramParameter WAY[] = {{.name = "place", .type = ETHOGRAM_TYPE_POSITION},
                                        {.name = "gait", .type = ETHOGRAM_TYPE_CHOICE}};
static const EthogramSensor SENSORS[] = {
    {.name = "hero", .type = ETHOGRAM_TYPE_THING},
    {.name = "health", .type = ETHOGRAM_TYPE_NUMBER},
    {.name = "lair", .type = ETHOGRAM_TYPE_POSITION},
    {.name = "goblins", .type = ETHOGRAM_TYPE_THINGS},
    {.name = "position_of", .type = ETHOGRAM_TYPE_POSITION, .parameters = THING, .parameter_count = 1},
    {.name = "distance_to", .type = ETHOGRAM_TYPE_NUMBER, .parameters = THING, .parameter_count = 1}};
static const EthogramAction ACTIONS[] = {
    {.name = "shout", .parameters = WORDS, .parameter_count = 1},
    {.name = "strike", .parameters = TARGET, .parameter_count = 1},
    {.name = "rest", .is_lasting = true},
    {.name = "go_to", .is_lasting = true, .parameters = WAY, .parameter_count = 2}};
static const EthogramEventKind EVENTS[] = {{.name = "alarm", .fields = WAY, .field_count = 1}};
static const EthogramModel OFFER = {CHOICES, 1, SENSORS, 6, ACTIONS, 4, EVENTS, 1};

typedef struct Goblin {
    EthogramAgent agent;
    float health;
    bool sees_hero;
    bool has_arrived;
    bool is_running;
    // The agent can leave an action whose end was reported before it hears of that.
    bool has_reported_end;
    uint64_t handle;
    uint32_t gait;
    char shouted[32];
    int calls;
    // The number of the call that abandons its tick, from 1.
    int abandons_at;
    // Is run in each call.
    void (*meddle)(struct Goblin*);
    struct Goblin* ally;
} Goblin;

static bool goes_on(Goblin* goblin) {
    if (goblin->meddle) goblin->meddle(goblin);
    return ++goblin->calls != goblin->abandons_at;
}

static bool sense(void* body, uint32_t sensor, const EthogramValue* arguments, size_t count, EthogramValue* answer) {
    const Goblin* goblin = body;
    EXPECT(count == (sensor >= POSITION_OF) && arguments);
    if (sensor == HEALTH) answer->data.number = goblin->health;
    if (sensor == DISTANCE_TO) answer->data.number = 10;
    if (sensor == POSITION_OF) answer->data.position[0] = 4;
    if (sensor == HERO && goblin->sees_hero) *answer = (EthogramValue){ETHOGRAM_TYPE_THING, {.thing = THE_HERO}};
    return goes_on(body);
}

static bool list(void* body, uint32_t sensor, const EthogramValue* arguments, size_t argument_count, uint64_t* things,
                 size_t room, size_t* count) {
    EXPECT(sensor == GOBLINS && arguments && argument_count == 0 && room > 0);
    things[0] = 2;
    *count = 1;
    return goes_on(body);
}

static EthogramStatus start(void* body, uint32_t action, uint64_t handle, const EthogramValue* arguments,
                            size_t count) {
    Goblin* goblin = body;
    if (!goes_on(goblin)) return ETHOGRAM_ABANDON;
    if (action == SHOUT) snprintf(goblin->shouted, sizeof goblin->shouted, "%s", arguments[0].data.text);
    if (action < REST) return ETHOGRAM_SUCCESS;
    EXPECT(!goblin->is_running);
    goblin->is_running = true;
    goblin->handle = handle;
    if (count == 2) goblin->gait = arguments[1].data.option;
    return ETHOGRAM_RUNNING;
}

static EthogramStatus update(void* body, uint32_t action, uint64_t handle) {
    Goblin* goblin = body;
    EXPECT(action >= REST && goblin->is_running && goblin->handle == handle);
    if (!goes_on(goblin)) return ETHOGRAM_ABANDON;
    goblin->is_running = !goblin->has_arrived;
    return goblin->has_arrived ? ETHOGRAM_SUCCESS : ETHOGRAM_RUNNING;
}

static bool stop(void* body, uint32_t action, uint64_t handle) {
    Goblin* goblin = body;
    EXPECT(action >= REST && (goblin->is_running || goblin->has_reported_end) && goblin->handle == handle);
    goblin->is_running = false;
    goblin->has_reported_end = false;
    return goes_on(goblin);
}

static bool send(void* body, const EthogramEvent* event, const EthogramAudience* audience) {
    const Goblin* goblin = body;
    EXPECT(audience->reach == ETHOGRAM_TO_NEARBY && audience->distance == 15);
    if (goblin->ally) OK(ethogram_agent_send(goblin->ally->agent, event));
    return goes_on(body);
}

static const EthogramHost HOST = {
    .sense = sense, .list = list, .start = start, .update = update, .stop = stop, .send = send};

static EthogramCast load(const char* path) {
    size_t length = 0;
    char* json = read_file(path, &length);
    EthogramCast cast;
    OK(ethogram_cast_load(json, length, &cast));
    free(json);
    return cast;
}

static EthogramCast load_bound(const char* path) {
    const EthogramCast loaded = load(path);
    EthogramCast bound;
    OK(ethogram_cast_bind(loaded, &OFFER, &bound));
    OK(ethogram_cast_free(loaded));
    return bound;
}

static void spawn(EthogramCast cast, const char* variant, Goblin* goblin) {
    *goblin = (Goblin){.health = 100};
    OK(ethogram_agent_new(cast, "Goblin", variant, 7, &goblin->agent));
    OK(ethogram_agent_attach(goblin->agent, &HOST, goblin));
}

static EthogramCode tick(const Goblin* goblin) { return ethogram_agent_tick(goblin->agent, 0.1, NULL, 0, NULL); }

#endif
