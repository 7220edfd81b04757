// The behaviours of one export, and all that is made from them.
#pragma once

#include <string_view>
#include <vector>

#include "agent.hpp"
#include "crowd.hpp"
#include "team.hpp"

namespace ethogram {

class Cast : public detail::Owner<EthogramCast, ethogram_cast_free> {
public:
    using Owner::Owner;

    static Result<Cast> load(std::string_view json) {
        return detail::written<Cast, EthogramCast>(
            [&](auto* cast) { return ethogram_cast_load(json.data(), json.size(), cast); });
    }
    Result<Cast> bind(const EthogramModel& offer) const {
        return detail::written<Cast, EthogramCast>(
            [&](auto* bound) { return ethogram_cast_bind(raw(), &offer, bound); });
    }
    /// What it points to lasts as long as the cast.
    Result<EthogramDescription> describe() const {
        const EthogramDescription* description = nullptr;
        const EthogramCode code = ethogram_cast_describe(raw(), &description);
        return code == ETHOGRAM_OK ? Result<EthogramDescription>(*description) : detail::last_error(code);
    }

    /// A blank behaviour is the first, and a blank variant is none.
    Result<Agent> agent(const char* behaviour, const char* variant, std::uint64_t seed) const {
        return detail::written<Agent, EthogramAgent>(
            [&](auto* made) { return ethogram_agent_new(raw(), behaviour, variant, seed, made); });
    }
    Result<Team> team(const char* behaviour, std::uint64_t seed) const {
        return detail::written<Team, EthogramTeam>(
            [&](auto* made) { return ethogram_team_new(raw(), behaviour, seed, made); });
    }

    Result<Event> make_event(const char* name, Span<Value> fields = {}) const {
        // One too many is enough for the library to refuse.
        EthogramValue values[ETHOGRAM_MAX_FIELDS + 1] = {};
        std::size_t count = 0;
        for (const Value& field : fields) {
            if (count <= ETHOGRAM_MAX_FIELDS) values[count++] = field.raw();
        }
        return detail::written<Event>(
            [&](auto* event) { return ethogram_event_make(raw(), name, values, count, event); });
    }
    Result<EventFields> read_event(const Event& event) const {
        return detail::written<EventFields, EthogramEventFields>(
            [&](auto* fields) { return ethogram_event_read(raw(), &event, fields); });
    }

    /// What a patch has taken away is added to `losses`.
    Result<Agent> restore(Span<std::uint8_t> bytes, std::vector<Loss>* losses = nullptr) const {
        return detail::written<Agent, EthogramAgent>([&](auto* made) {
            return ethogram_agent_restore(raw(), bytes.begin(), bytes.size(), detail::add_loss, losses, made);
        });
    }
    Result<Team> restore_team(const char* behaviour, Span<std::uint8_t> bytes) const {
        return detail::written<Team, EthogramTeam>(
            [&](auto* made) { return ethogram_team_restore(raw(), behaviour, bytes.begin(), bytes.size(), made); });
    }
    Result<RestoredCrowd> restore_crowd(Span<std::uint8_t> bytes, std::vector<Loss>* losses = nullptr) const {
        auto crowd = detail::written<Crowd, EthogramCrowd>([&](auto* made) {
            return ethogram_crowd_restore(raw(), bytes.begin(), bytes.size(), detail::add_loss, losses, made);
        });
        if (!crowd) return crowd.error();
        auto members =
            detail::listed<EthogramMember>([&](auto... room) { return ethogram_crowd_members(crowd->raw(), room...); });
        if (!members) return members.error();
        RestoredCrowd restored{*std::move(crowd), {}};
        for (const EthogramMember& member : *members) restored.agents.emplace(member.key, Agent(member.agent));
        return restored;
    }
};

inline Outcome Agent::reload(const Cast& cast) {
    return detail::outcome(detail::with_callbacks([&] { return ethogram_agent_reload(raw(), cast.raw()); }));
}

}  // namespace ethogram
