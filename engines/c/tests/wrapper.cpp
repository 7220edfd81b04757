// The C++ wrapper and the headers that Ethogram writes. It is built with and without exceptions.

#include <algorithm>
#include <fstream>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <thread>

#include "awkward.hpp"
#include "dungeon.hpp"
#include "expect.h"
#include "squads.hpp"

using namespace ethogram;
using namespace std::chrono_literals;

namespace {

std::string text_of(const char* path) {
    std::ifstream file(path);
    return {std::istreambuf_iterator<char>(file), {}};
}

namespace awkward = class_li_model;

struct Seeker : awkward::Game {
    int counted = 0;
    std::string sought;
    std::vector<std::string> begun;

    bool class_() override { return true; }
    std::int32_t class_2(awkward::Game2 /*option*/) override { return 0; }
    awkward::Noise send_2() override { return awkward::Noise::Loud; }
    void things_2(float reach, ThingList& things) override {
        for (int place = 0; place < static_cast<int>(reach); ++place) things.add({static_cast<std::uint64_t>(place)});
    }
    Position start_find() override { return {}; }
    std::optional<Thing> errno_() override { return std::nullopt; }
    Status start_find_2(Handle /*handle*/, const char* words) override {
        sought = words;
        return Status::Running;
    }
    Status update_find(Handle /*handle*/) override { return Status::Success; }
    void stop_find(Handle /*handle*/) override {}
    std::optional<Thing> find_spot(Handle /*handle*/) override { return Thing{5}; }
    bool abandon_2(std::int32_t how_many) override {
        counted = how_many;
        return true;
    }
    bool is_observed() const override { return true; }
    void observe(EthogramHappening happening, EthogramPart part, const char* name) override {
        if (happening == ETHOGRAM_BEGAN && part == ETHOGRAM_PART_ACTION) begun.emplace_back(name);
    }
};

void any_names_work_with_lists_texts_outputs_and_things() {
    const Cast cast = *awkward::load(text_of("awkward.json"));
    namespace behaviour = awkward::behaviours::name_e;
    Agent agent = *cast.agent(behaviour::name, behaviour::name_2, 1);
    EXPECT(*agent.behaviour_name() == "name \"?\?/\" \u00e9");
    Seeker seeker;
    *agent.attach(seeker);
    EXPECT(*agent.tick(16ms) == Status::Running && seeker.counted == 1000 && seeker.sought == "\u00e9?\?/");
    EXPECT(seeker.begun.size() == 2);
    EXPECT(*agent.tick(16ms) == Status::Success && agent.variable("found")->as_thing() == Thing{5});

    *agent.set_variable_for("trust", {5}, 2.5);
    *agent.set_variable_for("trust", {6}, 1);
    EXPECT(agent.set_variable_for("trust", {7}, 1).error().message.find("is full") != std::string::npos);
    Agent restored = *cast.restore(*agent.save());
    *restored.map_things([](Thing saved) { return saved.id == 5 ? std::optional(Thing{50}) : std::nullopt; });
    EXPECT(*restored.things_of("trust") == std::vector<Thing>{{50}});
    EXPECT(restored.copy()->variable_for("trust", {50})->as_number() == 2.5F);

    const Event event = *awkward::events::Noise{awkward::Noise::Loud, Thing{3}}.make(cast);
    const auto noise = awkward::events::Noise::read(cast, event);
    EXPECT(noise && noise->make_2 == awkward::Noise::Loud && noise->event_2 == Thing{3});
    EXPECT(!awkward::events::New::read(cast, event));
    EXPECT(cast.make_event("noise", {Value::choice(2)}).error().code == ETHOGRAM_WRONG_TYPE);
    EXPECT(cast.make_event("silence").error().code == ETHOGRAM_UNKNOWN_NAME);
    EXPECT(dungeon_model::load(text_of("awkward.json")).error().code == ETHOGRAM_MISMATCH);
}

struct Goblin : dungeon_model::Game {
    Agent agent;
    std::vector<float> goals;
    Handle errand = 0;
    std::function<void()> meddle;

    void give_up() { abandon(); }

    float health() override {
        if (meddle) meddle();
        return 100;
    }
    Position lair() override { return {}; }
    std::optional<Thing> hero() override { return std::nullopt; }
    void goblins(ThingList& /*things*/) override {}
    Position position_of(std::optional<Thing> /*thing*/) override { return {}; }
    float distance_to(std::optional<Thing> /*thing*/) override { return 0; }
    Status start_go_to(Handle handle, Position place, dungeon_model::Gait /*gait*/) override {
        goals.push_back(place.x);
        errand = handle;
        return Status::Running;
    }
    Status update_go_to(Handle /*handle*/) override { return Status::Running; }
    void stop_go_to(Handle /*handle*/) override {}
    Status start_rest(Handle /*handle*/) override { return Status::Running; }
    Status update_rest(Handle /*handle*/) override { return Status::Running; }
    void stop_rest(Handle /*handle*/) override {}
    bool strike(std::optional<Thing> /*target*/) override { return true; }
    bool shout(const char* /*words*/) override { return true; }
};

void on_threads(std::uint32_t parts, const Crowd::Work& work) {
    std::vector<std::thread> threads;
    for (std::uint32_t part = 0; part < parts; ++part) threads.emplace_back(work, part);
    for (std::thread& thread : threads) thread.join();
}

struct Horde {
    Crowd crowd = *Crowd::make();
    std::map<std::uint64_t, std::unique_ptr<Goblin>> goblins;

    explicit Horde(const Cast& cast) {
        for (std::uint64_t seed = 0; seed < 8; ++seed) {
            auto goblin = std::make_unique<Goblin>();
            goblin->agent = *cast.agent(dungeon_model::behaviours::goblin::name, "", seed);
            *goblin->agent.attach(*goblin);
            const std::uint64_t key = *crowd.add(goblin->agent);
            goblins[key] = std::move(goblin);
        }
    }

    void save_and_restore(const Cast& cast) {
        RestoredCrowd restored = *cast.restore_crowd(*crowd.save());
        crowd = std::move(restored.crowd);
        for (auto& [key, agent] : restored.agents) {
            *agent.attach(*goblins.at(key));
            goblins.at(key)->agent = std::move(agent);
        }
    }
};

void a_crowd_does_the_same_on_threads_and_across_saves(const Cast& cast) {
    Horde plain(cast);
    Horde split(cast);
    for (int frame = 0; frame < 30; ++frame) {
        for (Horde* horde : {&plain, &split}) {
            for (auto& [key, goblin] : horde->goblins) {
                if (frame % 4 == 3) *goblin->agent.report_end(goblin->errand, true);
                if (frame == 20) *goblin->agent.send(*dungeon_model::events::Alarm{{40, 0, 0}}.make(cast));
            }
        }
        if (frame % 10 == 0) split.save_and_restore(cast);
        *plain.crowd.tick(500ms);
        *split.crowd.tick(500ms, 3, on_threads);
    }
    for (auto& [key, goblin] : plain.goblins) {
        EXPECT(goblin->goals == split.goblins.at(key)->goals);
        EXPECT(std::count(goblin->goals.begin(), goblin->goals.end(), 40.0F) == 1);
    }
}

void a_body_can_abandon_its_tick(const Cast& cast) {
    Goblin goblin;
    goblin.agent = *cast.agent("Goblin", dungeon_model::behaviours::goblin::elite, 0);
    *goblin.agent.attach(goblin);
    goblin.meddle = [&] { goblin.give_up(); };
    EXPECT(goblin.agent.tick(1s).error().code == ETHOGRAM_ABANDONED && goblin.goals.empty());
    goblin.meddle = nullptr;
    EXPECT(goblin.agent.tick(1s) && goblin.goals.size() == 1);
    EXPECT(Agent().tick(1s).error().code == ETHOGRAM_STALE_HANDLE);
}

void an_exception_reaches_the_caller_from_any_thread([[maybe_unused]] const Cast& cast) {
#ifdef __cpp_exceptions
    Horde horde(cast);
    Goblin& clumsy = *horde.goblins.rbegin()->second;
    clumsy.meddle = [] { throw std::runtime_error("tripped"); };
    std::string caught;
    try {
        *horde.crowd.tick(1s, 2, on_threads);
    } catch (const std::runtime_error& error) {
        caught = error.what();
    }
    EXPECT(caught == "tripped" && clumsy.goals.empty() && horde.goblins.begin()->second->goals.size() == 1);
    clumsy.meddle = nullptr;
    EXPECT(horde.crowd.tick(1s) && clumsy.goals.size() == 1);
#endif
}

// It always sees the monster, and has 80 of every number.
struct Ninja : Body {
    const EthogramModel model = arena_model::offer();

    Value on_sense(std::uint32_t sensor, Values /*arguments*/) override {
        switch (model.sensors[sensor].type) {
            case ETHOGRAM_TYPE_YES_NO:
                return true;
            case ETHOGRAM_TYPE_THING:
                return Thing{9};
            case ETHOGRAM_TYPE_POSITION:
                return Position{};
            default:
                return std::string_view(model.sensors[sensor].name) == "stance_of" ? 0 : 80;
        }
    }
    Status on_start(std::uint32_t /*action*/, Handle /*handle*/, Values /*arguments*/) override {
        return Status::Success;
    }
    Status on_update(std::uint32_t /*action*/, Handle /*handle*/) override { return Status::Success; }
    void on_stop(std::uint32_t /*action*/, Handle /*handle*/) override {}
};

int lessons_of(const Team& team) {
    int lessons = 0;
    *team.experience([&](const EthogramLesson& lesson) { lessons += lesson.column != nullptr ? 1 : 0; });
    return lessons;
}

void a_team_learns_and_keeps_that_in_a_save() {
    const Cast cast = *arena_model::load(text_of("squads.json"));
    const char* table = arena_model::behaviours::learning_member::name;
    EXPECT(cast.team("Fight", 0).error().code == ETHOGRAM_UNKNOWN_NAME);
    Team team = *cast.team(table, 3);
    *team.clear_experience();
    Ninja ninja;
    Agent agent = *cast.agent(table, "", 0);
    *agent.attach(ninja);
    *agent.set_variable("uses_learning", true);
    for (int frame = 0; frame < 40; ++frame) {
        *team.consult({1}, agent);
        *team.revise(500ms);
        *team.instruct({1}, agent);
        *agent.tick(500ms);
    }
    *team.see_off({1}, agent);
    Team restored = *cast.restore_team(table, *team.save());
    *restored.map_things([](Thing saved) { return Thing{saved.id + 1}; });
    EXPECT(lessons_of(team) > 0 && lessons_of(restored) == lessons_of(team));
}

}  // namespace

int main() {
    const Cast dungeon = *dungeon_model::load(text_of("dungeon.json"));
    any_names_work_with_lists_texts_outputs_and_things();
    a_crowd_does_the_same_on_threads_and_across_saves(dungeon);
    a_body_can_abandon_its_tick(dungeon);
    an_exception_reaches_the_caller_from_any_thread(dungeon);
    a_team_learns_and_keeps_that_in_a_save();
    return 0;
}
