// The shared state of agents that run intention tables.
#pragma once

#include <functional>

#include "agent.hpp"

namespace ethogram {

/// In each tick, `consult` every member, `revise`, and then `instruct` and tick each.
class Team : public detail::Owner<EthogramTeam, ethogram_team_free> {
public:
    using Owner::Owner;
    using Visitor = std::function<void(const EthogramLesson&)>;

    Outcome consult(Thing member, Agent& agent, Span<Event> events = {}) {
        return detail::outcome(detail::with_callbacks(
            [&] { return ethogram_team_consult(raw(), member.id, agent.raw(), events.begin(), events.size()); }));
    }
    Outcome revise(Seconds elapsed) { return detail::outcome(ethogram_team_revise(raw(), elapsed.count())); }
    Outcome instruct(Thing member, Agent& agent) {
        return detail::outcome(ethogram_team_instruct(raw(), member.id, agent.raw()));
    }
    Outcome see_off(Thing member, const Agent& agent) {
        return detail::outcome(ethogram_team_see_off(raw(), member.id, agent.raw()));
    }

    Outcome experience(Visitor visit) const {
        const auto tell = [](void* visitor, const EthogramLesson* lesson) {
            detail::Catcher::run([&] { (*static_cast<Visitor*>(visitor))(*lesson); });
        };
        return detail::outcome(detail::with_callbacks([&] { return ethogram_team_experience(raw(), tell, &visit); }));
    }
    Outcome clear_experience() { return detail::outcome(ethogram_team_clear_experience(raw())); }

    Result<Bytes> save() const {
        return detail::listed<std::uint8_t>([&](auto... room) { return ethogram_team_save(raw(), room...); });
    }
    Outcome map_things(ThingMap map) {
        return detail::outcome(
            detail::with_callbacks([&] { return ethogram_team_map_things(raw(), detail::map_thing, &map); }));
    }
};

}  // namespace ethogram
