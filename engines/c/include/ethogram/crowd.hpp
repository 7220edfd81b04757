// Many agents, of which only those that are due are ticked.
#pragma once

#include <functional>
#include <map>

#include "agent.hpp"

namespace ethogram {

/// It does not own its agents. One that is destroyed leaves it.
class Crowd : public detail::Owner<EthogramCrowd, ethogram_crowd_free> {
public:
    using Owner::Owner;
    using Work = std::function<void(std::uint32_t part)>;
    /// Must call `work` for each part from 0 up to `parts`, on any threads, and return only when all those calls have.
    using ParallelFor = std::function<void(std::uint32_t parts, const Work& work)>;

    static Result<Crowd> make() { return detail::written<Crowd, EthogramCrowd>(ethogram_crowd_new); }

    /// Answers the agent's key, which is the same after a restore.
    Result<std::uint64_t> add(Agent& agent) {
        return detail::written<std::uint64_t>([&](auto* key) { return ethogram_crowd_add(raw(), agent.raw(), key); });
    }
    Outcome report_change_to_all(std::uint32_t sensor) {
        return detail::outcome(ethogram_crowd_report_change(raw(), sensor));
    }
    Outcome set_limit(std::size_t agents) { return detail::outcome(ethogram_crowd_set_limit(raw(), agents)); }

    /// Answers how many were due.
    Result<std::size_t> tick(Seconds elapsed) {
        return detail::written<std::size_t>([&](auto* turns) {
            return detail::with_callbacks([&] { return ethogram_crowd_tick(raw(), elapsed.count(), nullptr, turns); });
        });
    }

    /// The same, in at most so many parts.
    Result<std::size_t> tick(Seconds elapsed, std::uint32_t parts, const ParallelFor& parallel_for) {
        Split split{parallel_for, {}};
        const EthogramJobs jobs{run_parts, &split, parts};
        return detail::written<std::size_t>([&](auto* turns) {
            return split.catcher.around([&] { return ethogram_crowd_tick(raw(), elapsed.count(), &jobs, turns); });
        });
    }

    Result<Bytes> save() const {
        return detail::listed<std::uint8_t>([&](auto... room) { return ethogram_crowd_save(raw(), room...); });
    }
    Outcome map_things(ThingMap map) {
        return detail::outcome(
            detail::with_callbacks([&] { return ethogram_crowd_map_things(raw(), detail::map_thing, &map); }));
    }

private:
    struct Split {
        const ParallelFor& parallel_for;
        detail::Catcher catcher;
    };

    static void run_parts(void* user, std::uint32_t parts, void (*work)(void*, std::uint32_t), void* context) {
        Split& split = *static_cast<Split*>(user);
        detail::Catcher::run([&] {
            split.parallel_for(parts, [&](std::uint32_t part) {
                const detail::Catcher::Scope scope(split.catcher);
                work(context, part);
            });
        });
    }
};

struct RestoredCrowd {
    Crowd crowd;
    /// By their keys. Attach a body to each.
    std::map<std::uint64_t, Agent> agents;
};

}  // namespace ethogram
