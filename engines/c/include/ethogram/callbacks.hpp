// Calls from the library into C++. Where there are exceptions, one is caught there, and thrown again by the outer call.
#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "result.hpp"
#include "value.hpp"

namespace ethogram {

/// Something in a save that was not carried over a patch.
struct Loss {
    EthogramLossKind kind;
    Handle handle;
    /// For a crowd, the place of the agent among its members.
    std::size_t member;
    std::string message;
};

/// Gives a saved thing's number in this game, or none if it is gone.
using ThingMap = std::function<std::optional<Thing>(Thing)>;

namespace detail {

/// Keeps the first exception of one call's callbacks, whichever thread they are on.
class Catcher {
public:
    /// Has a thread's callbacks use a catcher while this lasts.
    class Scope {
    public:
        explicit Scope(Catcher& catcher) : outer_(std::exchange(current(), &catcher)) {}
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope() { current() = outer_; }

    private:
        Catcher* outer_;
    };

    template <class Call>
    EthogramCode around(Call&& call) {
        const Scope scope(*this);
        const EthogramCode code = call();
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
        if (exception_) std::rethrow_exception(exception_);
#endif
        return code;
    }

    /// False if it threw.
    template <class Callback>
    static bool run(Callback&& callback) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
        try {
            callback();
        } catch (...) {
            Catcher* catcher = current();
            if (catcher != nullptr && !catcher->has_caught_.exchange(true))
                catcher->exception_ = std::current_exception();
            return false;
        }
#else
        callback();
#endif
        return true;
    }

private:
    static Catcher*& current() {
        static thread_local Catcher* catcher = nullptr;
        return catcher;
    }

    std::atomic<bool> has_caught_{false};
    std::exception_ptr exception_;
};

template <class Call>
EthogramCode with_callbacks(Call&& call) {
    return Catcher().around(std::forward<Call>(call));
}

inline void add_loss(void* losses, const EthogramLoss* loss) {
    if (losses == nullptr) return;
    Catcher::run([&] {
        static_cast<std::vector<Loss>*>(losses)->push_back({loss->kind, loss->handle, loss->member, loss->message});
    });
}

/// A thing whose mapping throws stays as it is.
inline bool map_thing(void* map, std::uint64_t saved, std::uint64_t* present) {
    std::optional<Thing> thing = Thing{saved};
    Catcher::run([&] { thing = (*static_cast<ThingMap*>(map))(Thing{saved}); });
    *present = thing ? thing->id : 0;
    return thing.has_value();
}

}  // namespace detail
}  // namespace ethogram
