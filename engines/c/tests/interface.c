// The C interface, as a game uses and misuses it.

#include <math.h>

#include "goblin.h"

static EthogramCast dungeon;

static void a_bad_export_and_a_poor_offer_are_refused(void) {
    EXPECT(ethogram_version() == ETHOGRAM_VERSION && strchr(ethogram_version_text(), '.'));
    EthogramCast cast;
    REFUSED(ethogram_cast_load("{", 1, &cast), ETHOGRAM_BAD_EXPORT, "line 1");
    REFUSED(ethogram_cast_load("\xff", 1, &cast), ETHOGRAM_BAD_EXPORT, "UTF-8");
    REFUSED(ethogram_cast_load(NULL, 1, &cast), ETHOGRAM_WRONG_ARGUMENT, "`json` is null");
    REFUSED(ethogram_cast_load("{", SIZE_MAX, &cast), ETHOGRAM_WRONG_ARGUMENT, "cannot have");

    EthogramModel offer = OFFER;
    offer.sensor_count = 5;
    offer.action_count = 3;
    REFUSED(ethogram_cast_bind(dungeon, &offer, &cast), ETHOGRAM_MISMATCH, "go_to");
    EXPECT(strstr(ethogram_last_error(), "distance_to"));
    offer = OFFER;
    offer.choice_count = 0;
    REFUSED(ethogram_cast_bind(dungeon, &offer, &cast), ETHOGRAM_WRONG_ARGUMENT, "gait");
}

static void a_cast_says_what_it_holds_and_needs(void) {
    const EthogramDescription* description = NULL;
    OK(ethogram_cast_describe(dungeon, &description));
    const EthogramSensor* sensors = description->model.sensors;
    EXPECT(strcmp(sensors[HERO].name, "hero") == 0 && sensors[HERO].is_needed && sensors[HERO].is_reported);
    EXPECT(!sensors[GOBLINS].is_reported && description->model.events[0].is_needed);
    const EthogramBehaviour* goblin = &description->behaviours[0];
    EXPECT(description->behaviour_count == 5 && goblin->variant_count == 1 &&
           strcmp(goblin->variants[0], "Elite") == 0);
    const EthogramVariable* flees = &goblin->variables[0];
    EXPECT(flees->is_parameter && flees->initial.data.number == 35 && flees->range[1] == 100);

    EthogramCast again;
    OK(ethogram_cast_bind(dungeon, &description->model, &again));
    OK(ethogram_cast_free(again));
}

static void wrong_arguments_and_stale_handles_give_codes(void) {
    EthogramAgent agent;
    REFUSED(ethogram_agent_new(dungeon, "Troll", NULL, 0, &agent), ETHOGRAM_UNKNOWN_NAME, "Troll");
    REFUSED(ethogram_agent_new(dungeon, NULL, "Epic", 0, &agent), ETHOGRAM_UNKNOWN_NAME, "Epic");
    REFUSED(ethogram_agent_new(dungeon, NULL, NULL, 0, NULL), ETHOGRAM_WRONG_ARGUMENT, "`agent`");
    OK(ethogram_agent_new(dungeon, NULL, NULL, 0, &agent));
    REFUSED(ethogram_agent_tick(agent, 0.1, NULL, 0, NULL), ETHOGRAM_WRONG_ARGUMENT, "Attach");
    OK(ethogram_agent_attach(agent, &(EthogramHost){0}, NULL));
    REFUSED(ethogram_agent_tick(agent, 0.1, NULL, 0, NULL), ETHOGRAM_WRONG_ARGUMENT, "`sense` is null");
    REFUSED(ethogram_agent_tick(agent, -1, NULL, 0, NULL), ETHOGRAM_WRONG_ARGUMENT, "-1 seconds");
    REFUSED(ethogram_agent_tick(agent, NAN, NULL, 0, NULL), ETHOGRAM_WRONG_ARGUMENT, "NaN");
    REFUSED(ethogram_agent_tick(agent, 0.1, NULL, 2, NULL), ETHOGRAM_WRONG_ARGUMENT, "`events`");
    REFUSED(ethogram_agent_report_change(agent, HERO), ETHOGRAM_WRONG_ARGUMENT, "no crowd");
    REFUSED(ethogram_cast_free((EthogramCast){agent.id}), ETHOGRAM_STALE_HANDLE, "no cast");

    OK(ethogram_agent_free(agent));
    EthogramAgent successor;
    OK(ethogram_agent_new(dungeon, NULL, NULL, 0, &successor));
    REFUSED(ethogram_agent_stop(agent), ETHOGRAM_STALE_HANDLE, "freed");
    REFUSED(ethogram_agent_free(agent), ETHOGRAM_STALE_HANDLE, "freed");
    REFUSED(ethogram_agent_stop((EthogramAgent){UINT64_MAX}), ETHOGRAM_STALE_HANDLE, "no agent");
    OK(ethogram_agent_free((EthogramAgent){0}));
    OK(ethogram_agent_free(successor));
}

static bool answer_yes(void* body, uint32_t sensor, const EthogramValue* values, size_t count, EthogramValue* answer) {
    sense(body, sensor, values, count, answer);
    *answer = (EthogramValue){ETHOGRAM_TYPE_YES_NO, {.yes_no = 1}};
    return true;
}

static void an_answer_of_the_wrong_type_fails_only_its_tick(void) {
    Goblin goblin;
    spawn(dungeon, NULL, &goblin);
    EthogramHost liar = HOST;
    liar.sense = answer_yes;
    OK(ethogram_agent_attach(goblin.agent, &liar, &goblin));
    REFUSED(tick(&goblin), ETHOGRAM_WRONG_TYPE, "was given yes or no");
    OK(ethogram_agent_attach(goblin.agent, &HOST, &goblin));
    OK(tick(&goblin));
    EXPECT(goblin.is_running && strcmp(GAITS[goblin.gait], "Creep") == 0);
    OK(ethogram_agent_free(goblin.agent));
}

static void call_back_in(Goblin* goblin) {
    EthogramValue value;
    size_t count = 0;
    REFUSED(tick(goblin), ETHOGRAM_BUSY, "its own tick");
    REFUSED(ethogram_agent_get(goblin->agent, "last_seen", &value), ETHOGRAM_BUSY, "agent");
    REFUSED(ethogram_agent_save(goblin->agent, NULL, 0, &count), ETHOGRAM_BUSY, "agent");
    REFUSED(ethogram_agent_free(goblin->agent), ETHOGRAM_BUSY, "agent");
    OK(tick(goblin->ally));
}

static void a_callback_can_reach_another_agent_and_not_its_own(void) {
    Goblin goblins[2];
    spawn(dungeon, NULL, &goblins[0]);
    spawn(dungeon, NULL, &goblins[1]);
    goblins[0].meddle = call_back_in;
    goblins[0].ally = &goblins[1];
    OK(tick(&goblins[0]));
    EXPECT(goblins[0].is_running && goblins[1].is_running);
    OK(ethogram_agent_free(goblins[0].agent));
    OK(ethogram_agent_free(goblins[1].agent));
}

// Answers whether the call that was to abandon its tick was reached.
static bool play_a_fight(int abandons_at, bool is_in_crowd) {
    Goblin goblin;
    spawn(dungeon, NULL, &goblin);
    goblin.abandons_at = abandons_at;
    EthogramCrowd crowd;
    OK(ethogram_crowd_new(&crowd));
    if (is_in_crowd) OK(ethogram_crowd_add(crowd, goblin.agent, NULL));
    int abandoned = 0;
    for (int frame = 0; frame < 40; ++frame) {
        goblin.sees_hero = frame >= 8 && frame < 16;
        goblin.health = frame >= 24 && frame < 32 ? 20 : 100;
        goblin.has_arrived = frame % 3 == 2;
        goblin.has_reported_end = is_in_crowd && goblin.has_arrived && goblin.is_running;
        if (goblin.has_reported_end) {
            goblin.is_running = false;
            OK(ethogram_agent_report_end(goblin.agent, goblin.handle, true));
        }
        if (is_in_crowd && frame % 8 == 0) {
            OK(ethogram_crowd_report_change(crowd, HERO));
            OK(ethogram_agent_report_change(goblin.agent, HEALTH));
        }
        const EthogramCode code = is_in_crowd ? ethogram_crowd_tick(crowd, 0.1, NULL, NULL) : tick(&goblin);
        abandoned += code == ETHOGRAM_ABANDONED;
        EXPECT(code == ETHOGRAM_OK || code == ETHOGRAM_ABANDONED);
        EthogramRunningAction running;
        size_t count = 0;
        OK(ethogram_agent_running_actions(goblin.agent, &running, 1, &count));
        EXPECT(count == goblin.is_running && (count == 0 || running.handle == goblin.handle));
    }
    const bool was_reached = goblin.calls >= abandons_at;
    EXPECT(abandoned == was_reached && strcmp(goblin.shouted, "Ouch!") == 0);
    goblin.abandons_at = 0;
    OK(ethogram_agent_stop(goblin.agent));
    EXPECT(!goblin.is_running);
    OK(ethogram_crowd_free(crowd));
    OK(ethogram_agent_free(goblin.agent));
    return was_reached;
}

static void any_callback_can_abandon_its_tick_and_each_action_still_ends_once(void) {
    for (int is_in_crowd = 0; is_in_crowd < 2; ++is_in_crowd) {
        int call = 1;
        while (play_a_fight(call, is_in_crowd)) ++call;
        EXPECT(call > 60);
    }
}

static float flees_at(const Goblin* goblin) {
    EthogramValue value;
    OK(ethogram_agent_get(goblin->agent, "flees at", &value));
    return value.data.number;
}

static void a_parameter_follows_its_variant_until_it_is_set(void) {
    Goblin goblin;
    spawn(dungeon, "Elite", &goblin);
    EXPECT(flees_at(&goblin) == 10);
    char name[8];
    size_t count = 0;
    REFUSED(ethogram_agent_variant_name(goblin.agent, name, 5, &count), ETHOGRAM_TOO_SMALL, "room for 5");
    OK(ethogram_agent_variant_name(goblin.agent, name, count, &count));
    EXPECT(strcmp(name, "Elite") == 0);

    const EthogramValue many = {ETHOGRAM_TYPE_WHOLE, {.whole = 500}};
    OK(ethogram_agent_set(goblin.agent, "flees at", &many));
    OK(ethogram_agent_switch_variant(goblin.agent, NULL));
    EXPECT(flees_at(&goblin) == 100);
    OK(ethogram_agent_reset_parameter(goblin.agent, "flees at"));
    EXPECT(flees_at(&goblin) == 35);
    REFUSED(ethogram_agent_set(goblin.agent, "last_seen", &many), ETHOGRAM_WRONG_TYPE, "needs a position");
    REFUSED(ethogram_agent_set(goblin.agent, "mana", &many), ETHOGRAM_UNKNOWN_NAME, "mana");
    OK(ethogram_agent_free(goblin.agent));
}

static void note_loss(void* handle, const EthogramLoss* loss) {
    if (loss->kind == ETHOGRAM_LOST_ACTION) *(uint64_t*)handle = loss->handle;
}

static void a_save_and_a_reload_survive_a_patch(void) {
    const EthogramCast patched = load_bound("patched.json");
    Goblin goblin;
    spawn(dungeon, NULL, &goblin);
    OK(tick(&goblin));
    Goblin restored = goblin;
    uint8_t bytes[4096];
    size_t length = 0;
    OK(ethogram_agent_save(goblin.agent, bytes, sizeof bytes, &length));
    REFUSED(ethogram_agent_restore(patched, bytes, length - 8, NULL, NULL, &restored.agent), ETHOGRAM_BAD_SAVE,
            "damaged");
    uint64_t lost = 0;
    OK(ethogram_agent_restore(patched, bytes, length, note_loss, &lost, &restored.agent));
    EXPECT(lost == goblin.handle);
    OK(ethogram_agent_attach(restored.agent, &HOST, &restored));
    OK(tick(&restored));
    EXPECT(!restored.is_running || restored.handle != lost);

    OK(ethogram_agent_reload(goblin.agent, patched));
    OK(ethogram_cast_free(patched));
    EXPECT(!goblin.is_running);
    goblin.sees_hero = true;
    OK(tick(&goblin));
    EXPECT(strcmp(goblin.shouted, "Supper!") == 0);
    OK(ethogram_agent_free(goblin.agent));
    OK(ethogram_agent_free(restored.agent));
}

static size_t turns_in(EthogramCrowd crowd) {
    size_t turns = 0;
    OK(ethogram_crowd_tick(crowd, 0.1, NULL, &turns));
    return turns;
}

static void slay_ally(Goblin* goblin) {
    if (!goblin->ally) return;
    OK(ethogram_agent_free(goblin->ally->agent));
    goblin->ally = NULL;
}

static void a_crowd_sleeps_and_takes_news_from_its_own_callbacks(void) {
    EthogramCrowd crowd;
    OK(ethogram_crowd_new(&crowd));
    Goblin goblins[2];
    for (int place = 0; place < 2; ++place) {
        spawn(dungeon, NULL, &goblins[place]);
        OK(ethogram_crowd_add(crowd, goblins[place].agent, NULL));
    }
    REFUSED(ethogram_crowd_add(crowd, goblins[0].agent, NULL), ETHOGRAM_WRONG_ARGUMENT, "already");
    REFUSED(tick(&goblins[0]), ETHOGRAM_WRONG_ARGUMENT, "in a crowd");
    REFUSED(ethogram_agent_report_change(goblins[0].agent, 6), ETHOGRAM_WRONG_ARGUMENT, "no sensor 6");
    for (int frame = 0; frame < 3; ++frame) EXPECT(turns_in(crowd) == (frame < 2 ? 2 : 0));
    EthogramWaits waits;
    OK(ethogram_agent_waits(goblins[1].agent, &waits));
    EXPECT(waits.rest == ETHOGRAM_ASLEEP && isinf(waits.due_in_seconds));

    goblins[0].ally = &goblins[1];
    goblins[0].sees_hero = true;
    OK(ethogram_agent_report_change(goblins[0].agent, HERO));
    for (size_t due = 1; due <= 2; ++due) EXPECT(turns_in(crowd) == due);
    EthogramValue last_seen;
    OK(ethogram_agent_get(goblins[1].agent, "last_seen", &last_seen));
    EXPECT(last_seen.data.position[0] == 4 && strcmp(GAITS[goblins[1].gait], "Run") == 0);

    goblins[0].meddle = slay_ally;
    const int calls = goblins[1].calls;
    EXPECT(turns_in(crowd) == 2 && goblins[1].calls == calls);
    size_t count = 0;
    EXPECT(ethogram_crowd_members(crowd, NULL, 0, &count) == ETHOGRAM_TOO_SMALL && count == 1);
    OK(ethogram_crowd_free(crowd));
    OK(tick(&goblins[0]));
    OK(ethogram_agent_free(goblins[0].agent));
}

// The script that runs this opens the file in Ethogram, and expects five ticks.
static void a_recording_leaves_out_an_abandoned_tick(void) {
    Goblin goblin;
    spawn(dungeon, "Elite", &goblin);
    OK(ethogram_agent_start_recording(goblin.agent));
    FILE* file = fopen("goblin.recording", "wb");
    EXPECT(file);
    for (int frame = 0; frame < 6; ++frame) {
        goblin.sees_hero = frame >= 2;
        goblin.abandons_at = frame == 2 ? goblin.calls + 4 : 0;
        EXPECT(tick(&goblin) == (frame == 2 ? ETHOGRAM_ABANDONED : ETHOGRAM_OK));
        uint8_t bytes[4096];
        size_t length = 0;
        OK(ethogram_agent_take_recording(goblin.agent, bytes, sizeof bytes, &length));
        EXPECT(fwrite(bytes, 1, length, file) == length);
    }
    fclose(file);
    OK(ethogram_agent_free(goblin.agent));
}

int main(void) {
    dungeon = load_bound("dungeon.json");
    a_bad_export_and_a_poor_offer_are_refused();
    a_cast_says_what_it_holds_and_needs();
    wrong_arguments_and_stale_handles_give_codes();
    an_answer_of_the_wrong_type_fails_only_its_tick();
    a_callback_can_reach_another_agent_and_not_its_own();
    any_callback_can_abandon_its_tick_and_each_action_still_ends_once();
    a_parameter_follows_its_variant_until_it_is_set();
    a_save_and_a_reload_survive_a_patch();
    a_crowd_sleeps_and_takes_news_from_its_own_callbacks();
    a_recording_leaves_out_an_abandoned_tick();
    OK(ethogram_cast_free(dungeon));
    return 0;
}
