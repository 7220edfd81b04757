// Failures as values, and the ownership of handles.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "../ethogram.h"

namespace ethogram {

struct Error {
    EthogramCode code = ETHOGRAM_OK;
    std::string message;
};

/// A value, or why there is none. To take the value of a failure prints its message and ends the program.
template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : value_(std::move(value)) {}
    Result(Error error) : error_(std::move(error)) {}

    explicit operator bool() const { return value_.has_value(); }
    const Error& error() const { return error_; }

    T& operator*() & { return *operator->(); }
    T operator*() && { return std::move(*operator->()); }
    T* operator->() {
        if (!value_) {
            std::fprintf(stderr, "%s\n", error_.message.c_str());
            std::abort();
        }
        return &*value_;
    }

private:
    std::optional<T> value_;
    Error error_;
};

struct Done {};

/// The result of a call that gives no value.
using Outcome = Result<Done>;

namespace detail {

inline Error last_error(EthogramCode code) { return {code, ethogram_last_error()}; }

inline Outcome outcome(EthogramCode code) { return code == ETHOGRAM_OK ? Outcome(Done{}) : last_error(code); }

/// Makes a call that writes a `Raw`, and converts that.
template <class T, class Raw = T, class Call>
Result<T> written(Call&& call) {
    Raw raw{};
    const EthogramCode code = call(&raw);
    if (code != ETHOGRAM_OK) return last_error(code);
    return T(raw);
}

/// Makes a call that fills a list, with as much room as it asks for.
template <class T, class Call>
Result<std::vector<T>> listed(Call&& call) {
    std::vector<T> items;
    std::size_t count = 0;
    EthogramCode code = ETHOGRAM_OK;
    do {
        items.resize(count);
        code = call(items.data(), items.size(), &count);
    } while (code == ETHOGRAM_TOO_SMALL);
    if (code != ETHOGRAM_OK) return last_error(code);
    items.resize(count);
    return items;
}

/// One that is empty, or has been moved from, answers ETHOGRAM_STALE_HANDLE to everything.
template <class Raw, EthogramCode (*Free)(Raw)>
class Owner {
public:
    Owner() = default;
    /// Takes over a handle.
    explicit Owner(Raw raw) : raw_(raw) {}
    Owner(const Owner&) = delete;
    Owner(Owner&& other) noexcept : raw_(std::exchange(other.raw_, Raw{})) {}
    Owner& operator=(const Owner&) = delete;
    Owner& operator=(Owner&& other) noexcept {
        destroy(std::exchange(raw_, std::exchange(other.raw_, Raw{})));
        return *this;
    }
    ~Owner() { destroy(raw_); }

    /// For the C interface. It stays this object's.
    Raw raw() const { return raw_; }

private:
    static void destroy(Raw raw) {
        // The call that it is in would go on with a body that is gone.
        if (Free(raw) == ETHOGRAM_BUSY) {
            std::fputs("An Ethogram object was destroyed inside its own callback. Destroy it after the tick.\n",
                       stderr);
            std::abort();
        }
    }

    Raw raw_{};
};

}  // namespace detail
}  // namespace ethogram
