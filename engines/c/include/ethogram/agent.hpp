// One character's running behaviour.
#pragma once

#include <string>
#include <vector>

#include "body.hpp"
#include "callbacks.hpp"
#include "result.hpp"
#include "value.hpp"

namespace ethogram {

class Cast;

/// Destroying one stops none of its actions, so call `stop` first if they should end.
class Agent : public detail::Owner<EthogramAgent, ethogram_agent_free> {
public:
    using Owner::Owner;

    /// The body must stay where it is while the agent can be ticked, stopped, reloaded or consulted.
    Outcome attach(Body& body) {
        const EthogramHost host = body.callbacks();
        return detail::outcome(ethogram_agent_attach(raw(), &host, &body));
    }

    Result<Status> tick(Seconds elapsed, Span<Event> events = {}) {
        return detail::written<Status, EthogramStatus>([&](EthogramStatus* status) {
            return detail::with_callbacks(
                [&] { return ethogram_agent_tick(raw(), elapsed.count(), events.begin(), events.size(), status); });
        });
    }
    Result<Status> status() const {
        return detail::written<Status, EthogramStatus>(
            [&](auto* status) { return ethogram_agent_status(raw(), status); });
    }
    Outcome stop() {
        return detail::outcome(detail::with_callbacks([&] { return ethogram_agent_stop(raw()); }));
    }
    inline Outcome reload(const Cast& cast);
    Result<Agent> copy() const {
        return detail::written<Agent, EthogramAgent>([&](auto* made) { return ethogram_agent_copy(raw(), made); });
    }

    Result<Value> variable(const char* name) const {
        return detail::written<Value, EthogramValue>(
            [&](auto* value) { return ethogram_agent_get(raw(), name, value); });
    }
    Outcome set_variable(const char* name, Value value) {
        return detail::outcome(ethogram_agent_set(raw(), name, &value.raw()));
    }
    Result<Value> variable_for(const char* name, Thing thing) const {
        return detail::written<Value, EthogramValue>(
            [&](auto* value) { return ethogram_agent_get_for(raw(), name, thing.id, value); });
    }
    Outcome set_variable_for(const char* name, Thing thing, Value value) {
        return detail::outcome(ethogram_agent_set_for(raw(), name, thing.id, &value.raw()));
    }
    Result<std::vector<Thing>> things_of(const char* name) const {
        auto ids =
            detail::listed<std::uint64_t>([&](auto... room) { return ethogram_agent_things_of(raw(), name, room...); });
        if (!ids) return ids.error();
        std::vector<Thing> things;
        for (const std::uint64_t id : *ids) things.push_back({id});
        return things;
    }
    Outcome reset_parameter(const char* name) { return detail::outcome(ethogram_agent_reset_parameter(raw(), name)); }
    Outcome switch_variant(const char* variant) {
        return detail::outcome(ethogram_agent_switch_variant(raw(), variant));
    }
    Result<std::string> behaviour_name() const { return name_from(ethogram_agent_behaviour_name); }
    Result<std::string> variant_name() const { return name_from(ethogram_agent_variant_name); }

    Result<Bytes> save() const {
        return detail::listed<std::uint8_t>([&](auto... room) { return ethogram_agent_save(raw(), room...); });
    }
    Outcome map_things(ThingMap map) {
        return detail::outcome(
            detail::with_callbacks([&] { return ethogram_agent_map_things(raw(), detail::map_thing, &map); }));
    }
    Result<std::vector<EthogramRunningAction>> running_actions() const {
        return detail::listed<EthogramRunningAction>(
            [&](auto... room) { return ethogram_agent_running_actions(raw(), room...); });
    }

    Outcome start_recording() { return detail::outcome(ethogram_agent_start_recording(raw())); }
    Result<Bytes> take_recording() {
        return detail::listed<std::uint8_t>(
            [&](auto... room) { return ethogram_agent_take_recording(raw(), room...); });
    }
    Outcome stop_recording() { return detail::outcome(ethogram_agent_stop_recording(raw())); }

    // The rest are for an agent in a crowd.
    Outcome report_change(std::uint32_t sensor) { return detail::outcome(ethogram_agent_report_change(raw(), sensor)); }
    Outcome report_end(Handle handle, bool succeeded) {
        return detail::outcome(ethogram_agent_report_end(raw(), handle, succeeded));
    }
    Outcome send(const Event& event) { return detail::outcome(ethogram_agent_send(raw(), &event)); }
    Outcome poll_every(std::uint16_t ticks) { return detail::outcome(ethogram_agent_poll_every(raw(), ticks)); }
    Result<EthogramWaits> waits() const {
        return detail::written<EthogramWaits>([&](auto* made) { return ethogram_agent_waits(raw(), made); });
    }
    Outcome leave_crowd() { return detail::outcome(ethogram_agent_leave_crowd(raw())); }

private:
    Result<std::string> name_from(EthogramCode (*write)(EthogramAgent, char*, std::size_t, std::size_t*)) const {
        auto letters = detail::listed<char>([&](auto... room) { return write(raw(), room...); });
        if (!letters) return letters.error();
        return std::string(letters->data());
    }
};

}  // namespace ethogram
