// What a behaviour and its game pass to each other.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <vector>

#include "../ethogram.h"

namespace ethogram {

enum class Status : EthogramStatus {
    Running = ETHOGRAM_RUNNING,
    Success = ETHOGRAM_SUCCESS,
    Failure = ETHOGRAM_FAILURE
};

inline Status status_of(bool succeeded) { return succeeded ? Status::Success : Status::Failure; }

/// Tells apart the actions that one agent runs at once. It is the same after a save or a reload.
using Handle = std::uint64_t;

/// A frame's own time. Any std::chrono duration converts to it.
using Seconds = std::chrono::duration<double>;

using Bytes = std::vector<std::uint8_t>;

/// Something in the game's world. The number means nothing to a behaviour.
struct Thing {
    std::uint64_t id = 0;

    friend bool operator==(Thing left, Thing right) { return left.id == right.id; }
    friend bool operator!=(Thing left, Thing right) { return left.id != right.id; }
};

struct Position {
    float x = 0;
    float y = 0;
    float z = 0;
};

/// Items that are only read, for the length of one call.
template <class T>
class Span {
public:
    Span() = default;
    Span(const T* data, std::size_t size) : data_(data), size_(size) {}
    Span(const std::vector<T>& items) : Span(items.data(), items.size()) {}
    Span(std::initializer_list<T> items) : Span(items.begin(), items.size()) {}

    const T* begin() const { return data_; }
    const T* end() const { return data_ + size_; }
    std::size_t size() const { return size_; }

private:
    const T* data_ = nullptr;
    std::size_t size_ = 0;
};

/// Reading one as another type never fails: a whole number is a number, and anything else is no, zero or nothing.
class Value {
public:
    /// Nothing.
    Value() = default;
    Value(const EthogramValue& raw) : raw_(raw) {}
    Value(bool yes) { set(ETHOGRAM_TYPE_YES_NO).yes_no = yes ? 1 : 0; }
    Value(std::int32_t whole) { set(ETHOGRAM_TYPE_WHOLE).whole = whole; }
    Value(float number) { set(ETHOGRAM_TYPE_NUMBER).number = number; }
    Value(double number) : Value(static_cast<float>(number)) {}
    /// It is not copied.
    Value(const char* text) { set(ETHOGRAM_TYPE_TEXT).text = text; }
    Value(Thing thing) { set(ETHOGRAM_TYPE_THING).thing = thing.id; }
    Value(std::optional<Thing> thing) : Value(thing ? Value(*thing) : Value()) {}
    Value(Position position) {
        EthogramData& data = set(ETHOGRAM_TYPE_POSITION);
        data.position[0] = position.x;
        data.position[1] = position.y;
        data.position[2] = position.z;
    }

    /// An option, by its place in its choice.
    static Value choice(std::uint32_t option) {
        Value value;
        value.set(ETHOGRAM_TYPE_CHOICE).option = option;
        return value;
    }

    bool as_yes_no() const { return is(ETHOGRAM_TYPE_YES_NO) && raw_.data.yes_no != 0; }
    std::int32_t as_whole() const { return is(ETHOGRAM_TYPE_WHOLE) ? raw_.data.whole : 0; }
    float as_number() const { return is(ETHOGRAM_TYPE_NUMBER) ? raw_.data.number : static_cast<float>(as_whole()); }
    std::uint32_t as_choice() const { return is(ETHOGRAM_TYPE_CHOICE) ? raw_.data.option : 0; }
    const char* as_text() const { return is(ETHOGRAM_TYPE_TEXT) ? raw_.data.text : ""; }
    std::optional<Thing> as_thing() const {
        return is(ETHOGRAM_TYPE_THING) ? std::optional(Thing{raw_.data.thing}) : std::nullopt;
    }
    Position as_position() const {
        if (!is(ETHOGRAM_TYPE_POSITION)) return {};
        return {raw_.data.position[0], raw_.data.position[1], raw_.data.position[2]};
    }

    const EthogramValue& raw() const { return raw_; }

private:
    bool is(EthogramType type) const { return raw_.type == type; }
    EthogramData& set(EthogramType type) {
        raw_.type = type;
        return raw_.data;
    }

    EthogramValue raw_{};
};

/// The arguments of a sensor or an action. Past the last comes nothing.
class Values {
public:
    Values(const EthogramValue* values, std::size_t count) : values_(values), count_(count) {}

    Value operator[](std::size_t place) const { return place < count_ ? Value(values_[place]) : Value(); }
    std::size_t size() const { return count_; }

private:
    const EthogramValue* values_;
    std::size_t count_;
};

/// Takes the things of a sensor's list, in order. If they do not fit, the sensor is asked again.
class ThingList {
public:
    ThingList(std::uint64_t* things, std::size_t room) : things_(things), room_(room) {}

    void add(Thing thing) {
        if (count_ < room_) things_[count_] = thing.id;
        ++count_;
    }
    std::size_t size() const { return count_; }

private:
    std::uint64_t* things_;
    std::size_t room_;
    std::size_t count_ = 0;
};

using Event = EthogramEvent;
using Audience = EthogramAudience;

inline Event sent_by(Event event, Thing sender) {
    event.sender = sender.id;
    event.has_sender = true;
    return event;
}

/// An event, opened.
struct EventFields : EthogramEventFields {
    explicit EventFields(const EthogramEventFields& raw) : EthogramEventFields(raw) {}

    Value operator[](std::size_t place) const { return Values(fields, field_count)[place]; }
};

}  // namespace ethogram
