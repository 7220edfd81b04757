// What answers one agent's sensors and performs its actions.
#pragma once

#include <utility>

#include "callbacks.hpp"
#include "value.hpp"

namespace ethogram {

/// `ethogram export --format cpp` writes a class that derives from this, with a typed method for each sensor and
/// action.
class Body {
public:
    virtual ~Body() = default;

    /// Takes an event to pass to other agents.
    virtual void send(const Event& /*event*/, const Audience& /*audience*/) {}
    /// Takes the message of a log step.
    virtual void log(const char* /*message*/) {}
    /// Is told of a mistake in the behaviour. The agent carries on.
    virtual void fault(const char* /*message*/) {}
    /// Whether `observe` is called, which makes a tick slower. It is asked as the body is attached.
    virtual bool is_observed() const { return false; }
    /// Is told each step that the agent takes.
    virtual void observe(EthogramHappening /*happening*/, EthogramPart /*part*/, const char* /*name*/) {}

protected:
    /// Abandons the tick as soon as the method that calls this returns. An exception does the same.
    void abandon() { has_abandoned_ = true; }

    virtual Value on_sense(std::uint32_t sensor, Values arguments) = 0;
    virtual void on_list(std::uint32_t /*sensor*/, Values /*arguments*/, ThingList& /*things*/) {}
    virtual Status on_start(std::uint32_t action, Handle handle, Values arguments) = 0;
    virtual Status on_update(std::uint32_t action, Handle handle) = 0;
    virtual void on_stop(std::uint32_t action, Handle handle) = 0;
    virtual Value on_output(std::uint32_t /*action*/, Handle /*handle*/, std::uint32_t /*output*/) { return {}; }

private:
    friend class Agent;

    /// Whether the tick goes on.
    template <class Call>
    static bool call_back(void* pointer, Call&& call) {
        Body& body = *static_cast<Body*>(pointer);
        body.has_abandoned_ = false;
        return detail::Catcher::run([&] { call(body); }) && !body.has_abandoned_;
    }

    template <class Call>
    static EthogramStatus status_from(void* pointer, Call&& call) {
        Status status = Status::Failure;
        const bool goes_on = call_back(pointer, [&](Body& body) { status = call(body); });
        return goes_on ? static_cast<EthogramStatus>(status) : ETHOGRAM_ABANDON;
    }

    EthogramHost callbacks() const {
        using std::size_t, std::uint32_t, std::uint64_t;
        EthogramHost host{};
        host.sense = [](void* self, uint32_t id, const EthogramValue* values, size_t count, EthogramValue* answer) {
            return call_back(self, [&](Body& body) { *answer = body.on_sense(id, {values, count}).raw(); });
        };
        host.list = [](void* self, uint32_t id, const EthogramValue* values, size_t count, uint64_t* things,
                       size_t room, size_t* length) {
            ThingList list(things, room);
            const bool goes_on = call_back(self, [&](Body& body) { body.on_list(id, {values, count}, list); });
            *length = list.size();
            return goes_on;
        };
        host.start = [](void* self, uint32_t id, Handle handle, const EthogramValue* values, size_t count) {
            return status_from(self, [&](Body& body) { return body.on_start(id, handle, {values, count}); });
        };
        host.update = [](void* self, uint32_t id, Handle handle) {
            return status_from(self, [&](Body& body) { return body.on_update(id, handle); });
        };
        host.output = [](void* self, uint32_t id, Handle handle, uint32_t output, EthogramValue* answer) {
            return call_back(self, [&](Body& body) { *answer = body.on_output(id, handle, output).raw(); });
        };
        host.stop = [](void* self, uint32_t id, Handle handle) {
            return call_back(self, [&](Body& body) { body.on_stop(id, handle); });
        };
        host.send = [](void* self, const Event* event, const Audience* audience) {
            return call_back(self, [&](Body& body) { body.send(*event, *audience); });
        };
        host.log = [](void* self, const char* message) {
            return call_back(self, [&](Body& body) { body.log(message); });
        };
        host.fault = [](void* self, const char* message) {
            return call_back(self, [&](Body& body) { body.fault(message); });
        };
        if (is_observed()) {
            host.observe = [](void* self, EthogramHappening happening, EthogramPart part, const char* name) {
                return call_back(self, [&](Body& body) { body.observe(happening, part, name); });
            };
        }
        return host;
    }

    bool has_abandoned_ = false;
};

}  // namespace ethogram
