// A game in C++ that passes every call of its agent to the bench.

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <ethogram.hpp>
#include <string_view>
#include <vector>

#include "words.h"

using namespace ethogram;

namespace {

constexpr Thing member{1};

Cast load(const char* path) {
    std::size_t length = 0;
    char* json = read_file(path, &length);
    Cast cast = *Cast::load({json, length});
    std::free(json);
    return cast;
}

void tell(const char* call, std::uint32_t subject, const Handle* handle, Values arguments) {
    std::vector<EthogramValue> values;
    for (std::size_t place = 0; place < arguments.size(); ++place) values.push_back(arguments[place].raw());
    say(call, subject, handle, values.data(), values.size());
}

class Puppet : Body {
public:
    explicit Puppet(const char* path) : cast_(load(path)), agent_(*cast_.agent("", "", 0)) {
        *agent_.attach(*this);
        if (cast_.describe()->behaviours[0].has_team) team_ = *cast_.team("", 0);
    }

    void keep_event() {
        const char* name = cast_.describe()->model.events[std::strtoul(next_word(), nullptr, 10)].name;
        EthogramValue value;
        next_value(&value);
        const std::optional<Thing> sender = Value(value).as_thing();
        std::vector<Value> fields;
        while (next_value(&value)) fields.emplace_back(value);
        const Event event = *cast_.make_event(name, fields);
        events_.push_back(sender ? sent_by(event, *sender) : event);
    }

    Status tick() {
        const std::chrono::nanoseconds elapsed(std::strtoll(next_word(), nullptr, 10));
        const std::vector<Event> events = std::exchange(events_, {});
        if (team_) {
            *team_->consult(member, agent_, events);
            *team_->revise(elapsed);
            *team_->instruct(member, agent_);
        }
        return *agent_.tick(elapsed, events);
    }

    void save_and_restore() {
        agent_ = *cast_.restore(*agent_.save());
        *agent_.attach(*this);
        restore_team();
    }

    void reload() {
        Cast patched = load(rest_of_line());
        *agent_.reload(patched);
        cast_ = std::move(patched);
        restore_team();
    }

private:
    void restore_team() {
        if (team_) team_ = *cast_.restore_team("", *team_->save());
    }

    Value on_sense(std::uint32_t sensor, Values arguments) override {
        tell("sense", sensor, nullptr, arguments);
        return hear_value();
    }

    void on_list(std::uint32_t sensor, Values arguments, ThingList& things) override {
        tell("list", sensor, nullptr, arguments);
        if (!hear()) return abandon();
        for (EthogramValue thing; next_value(&thing);) things.add({thing.data.thing});
    }

    Status on_start(std::uint32_t action, Handle handle, Values arguments) override {
        tell("start", action, &handle, arguments);
        return static_cast<Status>(hear_status());
    }

    Status on_update(std::uint32_t action, Handle handle) override {
        say("update", action, &handle, nullptr, 0);
        return static_cast<Status>(hear_status());
    }

    void on_stop(std::uint32_t action, Handle handle) override { say("stop", action, &handle, nullptr, 0); }

    Value on_output(std::uint32_t action, Handle handle, std::uint32_t output) override {
        std::printf("@ output %" PRIu32 " %" PRIu64 " %" PRIu32 "\n", action, handle, output);
        return hear_value();
    }

    void send(const Event& event, const Audience& /*audience*/) override {
        const EventFields opened = *cast_.read_event(event);
        say("send", opened.kind, nullptr, opened.fields, opened.field_count);
    }

    Cast cast_;
    Agent agent_;
    std::optional<Team> team_;
    std::vector<Event> events_;
};

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    Puppet puppet(argv[1]);
    for (const char* word = nullptr; hear() && (word = next_word()) != nullptr;) {
        const std::string_view order = word;
        if (order == "event") {
            puppet.keep_event();
        } else if (order == "tick") {
            std::printf("@ done %d\n", static_cast<int>(puppet.tick()));
        } else {
            order == "save" ? puppet.save_and_restore() : puppet.reload();
            std::printf("@ done 0\n");
        }
    }
    return 0;
}
