// Ethogram's runtime for C. cbindgen writes this file from the Rust source, so do not edit it.
//
// Codes. Every function that can fail answers an EthogramCode, and then ethogram_last_error says why. It writes its
// results only when it answers ETHOGRAM_OK, unless it says otherwise.
//
// Handles. A cast, an agent, a team and a crowd are numbers that the library checks, so one that was freed, or never
// made, gives ETHOGRAM_STALE_HANDLE. Free each that you are given, in any order. Freeing a zeroed one does nothing.
//
// Pointers. A null one gives ETHOGRAM_WRONG_ARGUMENT, unless it is optional or its count is 0. Any other must be valid
// for its type and count. Strings are UTF-8, and end in a zero. What a callback is given lasts until it returns.
//
// Lists. A function with `room` and `count` sets `count` to how many items there are. If that is more than `room`, it
// writes none and answers ETHOGRAM_TOO_SMALL.
//
// Threads. Any thread can call any function. "One at a time" means that a second call on the same object, from a
// callback or from another thread, gives ETHOGRAM_BUSY and does nothing. The agents of a crowd count as that one object.
//
// A callback must return: no exception and no longjmp may pass through the library.

#ifndef ETHOGRAM_H
#define ETHOGRAM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The version of this header, as major × 10000 + minor × 100 + patch.
#define ETHOGRAM_VERSION 100

// The most parameters of a sensor or action, or fields of an event.
#define ETHOGRAM_MAX_FIELDS 8

// How a call went. Later versions may add codes.
typedef enum EthogramCode {
    // It did what was asked.
    ETHOGRAM_OK = 0,
    // An argument is null or out of range, or the object is in no state for the call.
    ETHOGRAM_WRONG_ARGUMENT = 1,
    // A handle was freed, was never made, or is of another kind of object.
    ETHOGRAM_STALE_HANDLE = 2,
    // The object is in another call, as when a callback calls back into its own agent.
    ETHOGRAM_BUSY = 3,
    // The text is not an export that this library can run.
    ETHOGRAM_BAD_EXPORT = 4,
    // The game does not offer all that the export needs. The message has a line for each lack.
    ETHOGRAM_MISMATCH = 5,
    // There is no such behaviour, variant, variable or event.
    ETHOGRAM_UNKNOWN_NAME = 6,
    // A value is not of the declared type.
    ETHOGRAM_WRONG_TYPE = 7,
    // The bytes are damaged, are another behaviour's, or are from a later release.
    ETHOGRAM_BAD_SAVE = 8,
    // A list has more items than there is room for.
    ETHOGRAM_TOO_SMALL = 9,
    // A callback abandoned the call.
    ETHOGRAM_ABANDONED = 10,
    // A mistake in Ethogram itself. The object can only be freed.
    ETHOGRAM_INTERNAL = 11,
} EthogramCode;

// Whom an event is for.
typedef enum EthogramReach {
    // Nobody: it was for a thing, and there was none.
    ETHOGRAM_TO_NOBODY = 0,
    // Every other agent.
    ETHOGRAM_TO_EVERYONE = 1,
    // The sender's team.
    ETHOGRAM_TO_TEAM = 2,
    // The one in `thing`.
    ETHOGRAM_TO_THING = 3,
    // Every other agent within `distance` of the sender.
    ETHOGRAM_TO_NEARBY = 4,
} EthogramReach;

// What happened to a part of a behaviour. Later versions may add more.
typedef enum EthogramHappening {
    // A node began, a state was entered or a transition was taken.
    ETHOGRAM_BEGAN = 0,
    // A node that was running took another tick.
    ETHOGRAM_RESUMED = 1,
    // A node ended true, or a final state ended its machine.
    ETHOGRAM_ENDED_TRUE = 2,
    // The same, for false.
    ETHOGRAM_ENDED_FALSE = 3,
    // A node was interrupted, or a state was left because its machine was.
    ETHOGRAM_STOPPED = 4,
    // A transition left a state.
    ETHOGRAM_LEFT = 5,
} EthogramHappening;

// A kind of part. Later versions may add more.
typedef enum EthogramPart {
    // A node that is none of the next three.
    ETHOGRAM_PART_NODE = 0,
    // A goal.
    ETHOGRAM_PART_GOAL = 1,
    // A condition.
    ETHOGRAM_PART_CONDITION = 2,
    // An action.
    ETHOGRAM_PART_ACTION = 3,
    // A state with none inside it.
    ETHOGRAM_PART_INNERMOST_STATE = 4,
    // A state that holds others.
    ETHOGRAM_PART_OUTER_STATE = 5,
    // A transition.
    ETHOGRAM_PART_TRANSITION = 6,
} EthogramPart;

// What a game has to do about a loss. Later versions may add more.
typedef enum EthogramLossKind {
    // Nothing: a node, a value, an event or a variant is gone.
    ETHOGRAM_LOST_STATE = 0,
    // Nothing: the action with this handle gets its `stop` in the next tick.
    ETHOGRAM_LOST_ACTION = 1,
    // End the action with this handle, which the game no longer offers.
    ETHOGRAM_LOST_UNSTOPPED_ACTION = 2,
    // End all the agent's actions, since it begins afresh.
    ETHOGRAM_LOST_PROGRESS = 3,
    // End all the actions of the crowd's agent whose key is the handle. Its behaviour is gone, so it is left out.
    ETHOGRAM_LOST_AGENT = 4,
} EthogramLossKind;

// Whether an agent of a crowd sleeps, or why not. Later versions may add more.
typedef enum EthogramRest {
    // It sleeps.
    ETHOGRAM_ASLEEP = 0,
    // It did something in its last tick, or the game has done something to it.
    ETHOGRAM_AWAKE_BUSY = 1,
    // It uses a number that changes with time, other than by comparing it.
    ETHOGRAM_AWAKE_FOLLOWING = 2,
    // It depends on a sensor or an action that the game does not report.
    ETHOGRAM_AWAKE_POLLING = 3,
} EthogramRest;

// The behaviours of one export. It never changes.
typedef struct EthogramCast {
    // Never 0.
    uint64_t id;
} EthogramCast;

// One character's running behaviour.
typedef struct EthogramAgent {
    // Never 0.
    uint64_t id;
} EthogramAgent;

// One of the `ETHOGRAM_TYPE_` numbers.
typedef uint32_t EthogramType;

// What a value holds, by its type.
typedef union EthogramData {
    // 0 is no, and anything else is yes.
    int32_t yes_no;
    // A whole number.
    int32_t whole;
    // A number.
    float number;
    // The place of an option in its choice, from 0.
    uint32_t option;
    // One of the export's own texts. One from the library lasts as long as the cast, or the agent that it came from
    // until that is reloaded.
    const char *text;
    // Any number of the game's choosing.
    uint64_t thing;
    // x, y and z.
    float position[3];
} EthogramData;

// What a sensor answers, or an argument, a field or a variable holds. Either kind of number does for the other.
typedef struct EthogramValue {
    // Says which member of `data` holds it.
    EthogramType type;
    // It is unused for nothing.
    union EthogramData data;
} EthogramValue;

// How a tick or an action stands: one of the next four numbers.
typedef int32_t EthogramStatus;

// Something that happened. It is plain data, to copy, keep in a saved game or send over a network.
//
// It goes by its name, so any agent of any export can be given it. One that does not know it ignores it.
typedef struct EthogramEvent {
    // Only the library reads this.
    uint64_t packed[9][3];
    // The thing that sent it. Set this and `has_sender` when you pass an agent's event on.
    uint64_t sender;
    // False at first.
    bool has_sender;
} EthogramEvent;

// Who should get an event that an agent sends.
typedef struct EthogramAudience {
    // Says which of the others counts.
    enum EthogramReach reach;
    // In the game's own units.
    float distance;
    // A thing.
    uint64_t thing;
} EthogramAudience;

// Answers an agent's sensors and performs its actions. Each callback is first given the `body` that was attached.
//
// One that answers `bool` answers true to go on, and false to abandon the tick. Any can be null if the behaviour never
// needs it, and the last five can always be. Arguments come in their declared order, each of its declared type.
typedef struct EthogramHost {
    // Reads a sensor, with no effects. The answer starts as zero of the right type, or as nothing for a thing.
    bool (*sense)(void *body,
                  uint32_t sensor,
                  const struct EthogramValue *arguments,
                  size_t argument_count,
                  struct EthogramValue *answer);
    // Sets `count` to the length of a sensor's list, and writes as many of its things as there is room for. If that was
    // not all, it is called again with more room. A list can have up to 16,777,216 things.
    bool (*list)(void *body,
                 uint32_t sensor,
                 const struct EthogramValue *arguments,
                 size_t argument_count,
                 uint64_t *things,
                 size_t room,
                 size_t *count);
    // Begins an action. The handle tells its runs apart. An instant one has succeeded unless it answers failure.
    EthogramStatus (*start)(void *body,
                            uint32_t action,
                            uint64_t handle,
                            const struct EthogramValue *arguments,
                            size_t argument_count);
    // Carries on with an action that was running in the last tick.
    EthogramStatus (*update)(void *body, uint32_t action, uint64_t handle);
    // Gives an output of the action that has just succeeded. The answer starts as a sensor's does.
    bool (*output)(void *body, uint32_t action, uint64_t handle, uint32_t output, struct EthogramValue *answer);
    // Interrupts a running action. One that has answered success or failure is not stopped.
    bool (*stop)(void *body, uint32_t action, uint64_t handle);
    // Takes an event to pass to other agents.
    bool (*send)(void *body, const struct EthogramEvent *event, const struct EthogramAudience *audience);
    // Takes the message of a log step.
    bool (*log)(void *body, const char *message);
    // Is told of a mistake in the behaviour. The agent carries on.
    bool (*fault)(void *body, const char *message);
    // Is told each step that the agent takes, which makes a tick slower. The name is the designer's for the part.
    bool (*observe)(void *body, enum EthogramHappening happening, enum EthogramPart part, const char *name);
} EthogramHost;

// An action that has been started and has not ended.
typedef struct EthogramRunningAction {
    // The one that it was started with.
    uint64_t handle;
    // As `start` was given it.
    uint32_t action;
} EthogramRunningAction;

// A list of options.
typedef struct EthogramChoice {
    // As the game model spells it.
    const char *name;
    // Their names.
    const char *const *options;
    // How many.
    size_t option_count;
} EthogramChoice;

// A parameter of a sensor or action, an output of an action, or a field of an event.
typedef struct EthogramParameter {
    // As the game model spells it.
    const char *name;
    // Of its values.
    EthogramType type;
    // For a choice, its place among the model's.
    uint32_t choice;
    // False for an output that no behaviour uses. It is ignored in an offer.
    bool is_needed;
} EthogramParameter;

// Something that an agent can ask.
typedef struct EthogramSensor {
    // As the game model spells it.
    const char *name;
    // Of its answer.
    EthogramType type;
    // For a choice, its place among the model's.
    uint32_t choice;
    // In order.
    const struct EthogramParameter *parameters;
    // How many.
    size_t parameter_count;
    // Whether the game must report its changes to a crowd. It is ignored in an offer.
    bool is_reported;
    // Whether any behaviour uses it. It is ignored in an offer.
    bool is_needed;
} EthogramSensor;

// Something that an agent can do.
typedef struct EthogramAction {
    // As the game model spells it.
    const char *name;
    // Whether it can go on over several ticks.
    bool is_lasting;
    // In order.
    const struct EthogramParameter *parameters;
    // How many.
    size_t parameter_count;
    // What it gives when it succeeds.
    const struct EthogramParameter *outputs;
    // How many.
    size_t output_count;
    // Whether the game must report its end to a crowd. It is ignored in an offer.
    bool is_reported;
    // Whether any behaviour uses it. It is ignored in an offer.
    bool is_needed;
} EthogramAction;

// Something that can happen.
typedef struct EthogramEventKind {
    // As the game model spells it.
    const char *name;
    // In order.
    const struct EthogramParameter *fields;
    // How many.
    size_t field_count;
    // Whether it is the project's own, which a game need only pass on. An offer passes over such an event.
    bool is_own;
    // Whether the game must offer it. It is ignored in an offer.
    bool is_needed;
} EthogramEventKind;

// A game model. Callbacks know a sensor, an action and an output by its place in these lists.
typedef struct EthogramModel {
    // The choices.
    const struct EthogramChoice *choices;
    // How many.
    size_t choice_count;
    // The sensors.
    const struct EthogramSensor *sensors;
    // How many.
    size_t sensor_count;
    // The actions.
    const struct EthogramAction *actions;
    // How many.
    size_t action_count;
    // The events.
    const struct EthogramEventKind *events;
    // How many.
    size_t event_count;
} EthogramModel;

// A variable or a parameter that a game can read and set.
typedef struct EthogramVariable {
    // As the designer spells it.
    const char *name;
    // Of its values.
    EthogramType type;
    // For a choice, its place among the model's.
    uint32_t choice;
    // What it starts as, with no variant.
    struct EthogramValue initial;
    // For a number, the ends of its range, which are infinite if it has none.
    double range[2];
    // Whether variants can give it values.
    bool is_parameter;
    // Whether it has a value for each thing.
    bool is_per_thing;
} EthogramVariable;

// What an agent can run.
typedef struct EthogramBehaviour {
    // As the designer spells it.
    const char *name;
    // Their names.
    const char *const *variants;
    // How many.
    size_t variant_count;
    // Its own, and then those that all behaviours share.
    const struct EthogramVariable *variables;
    // How many.
    size_t variable_count;
    // Whether it is an intention table with a team.
    bool has_team;
} EthogramBehaviour;

// All that an export holds and needs.
typedef struct EthogramDescription {
    // The name of the game model.
    const char *game;
    // Of a bound cast, it has the offer's numbers.
    struct EthogramModel model;
    // The project's main one is first.
    const struct EthogramBehaviour *behaviours;
    // How many.
    size_t behaviour_count;
} EthogramDescription;

// Many agents, of which only those that are due are ticked.
typedef struct EthogramCrowd {
    // Never 0.
    uint64_t id;
} EthogramCrowd;

// One agent of a crowd.
typedef struct EthogramMember {
    // Its handle.
    struct EthogramAgent agent;
    // It is the same after a restore, so save it with the agent's body.
    uint64_t key;
} EthogramMember;

// Something in a save that was not carried over a patch.
typedef struct EthogramLoss {
    // What to do.
    enum EthogramLossKind kind;
    // For an action, or an agent's key.
    uint64_t handle;
    // For a crowd, the place of the agent among its members. Otherwise, or if that is left out, it is 0.
    size_t member;
    // It as a sentence.
    const char *message;
} EthogramLoss;

// Is told of each loss. It is optional.
typedef void (*EthogramReport)(void *user, const struct EthogramLoss *loss);

// Sets `present` to a saved thing's number in this game, or answers false if that thing is gone.
typedef bool (*EthogramThingMap)(void *user, uint64_t saved, uint64_t *present);

// What an agent waits for, as of its last tick.
typedef struct EthogramWaits {
    // Whether it sleeps.
    enum EthogramRest rest;
    // How long it sleeps at the most. It is infinite if it is awake, or if no timer or rate will wake it.
    double due_in_seconds;
} EthogramWaits;

// A game's way of running work on its threads.
typedef struct EthogramJobs {
    // Must call `work(context, part)` for each part from 0 up to `parts`, on any threads, and return only when all
    // those calls have.
    void (*run)(void *user, uint32_t parts, void (*work)(void *context, uint32_t part), void *context);
    // It is passed to `run`.
    void *user;
    // The most parts that a tick is split into. The result does not depend on it.
    uint32_t parts;
} EthogramJobs;

// An event, opened.
typedef struct EthogramEventFields {
    // The place of its kind among the events of the cast's description.
    uint32_t kind;
    // That kind's name.
    const char *name;
    // In their declared order.
    struct EthogramValue fields[ETHOGRAM_MAX_FIELDS];
    // How many.
    size_t field_count;
} EthogramEventFields;

// The shared state of agents that run intention tables.
typedef struct EthogramTeam {
    // Never 0.
    uint64_t id;
} EthogramTeam;

// Something that a team has learnt of a goal.
typedef struct EthogramLesson {
    // The name of the row.
    const char *intention;
    // For a mean, the name of the column. It is null for a seat's part in a best joint choice.
    const char *column;
    // The name of the goal.
    const char *goal;
    // For a joint choice, the seat, from 0.
    uint32_t seat;
    // The mean reward, or that of the whole joint choice.
    float reward;
} EthogramLesson;

// It goes on in the next tick.
#define ETHOGRAM_RUNNING 0

// It ended true.
#define ETHOGRAM_SUCCESS 1

// It ended false.
#define ETHOGRAM_FAILURE 2

// From `start` or `update`, it abandons the tick. An action that is abandoned as it starts has not started.
#define ETHOGRAM_ABANDON -1

// The value of a thing where there is none. Nothing is declared with this type.
#define ETHOGRAM_TYPE_NOTHING 0

// Held in `yes_no`.
#define ETHOGRAM_TYPE_YES_NO 1

// Held in `whole`.
#define ETHOGRAM_TYPE_WHOLE 2

// Held in `number`.
#define ETHOGRAM_TYPE_NUMBER 3

// Held in `option`.
#define ETHOGRAM_TYPE_CHOICE 4

// Held in `text`.
#define ETHOGRAM_TYPE_TEXT 5

// Held in `thing`.
#define ETHOGRAM_TYPE_THING 6

// Held in `position`.
#define ETHOGRAM_TYPE_POSITION 7

// That of a sensor that lists things. No value has it.
#define ETHOGRAM_TYPE_THINGS 8

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The version of the library, as `ETHOGRAM_VERSION` counts. It serves a header of its own version or an earlier one.
//
// Ownership: nothing. Threads: any at once.
uint32_t ethogram_version(void);

// The same as a text, such as "1.2.3".
//
// Ownership: the library's, for ever. Threads: any at once.
const char *ethogram_version_text(void);

// Makes an agent, which begins on its first tick. Its random choices follow from the seed.
//
// A null or blank behaviour is the cast's first, and a null or blank variant is none.
//
// Ownership: the agent is yours to free. Threads: any at once.
enum EthogramCode ethogram_agent_new(struct EthogramCast cast,
                                     const char *behaviour,
                                     const char *variant,
                                     uint64_t seed,
                                     struct EthogramAgent *agent);

// Makes an agent that carries on exactly as this one would, as for a rollback. It has no host, and is in no crowd.
//
// Ownership: the copy is yours to free. Threads: one at a time.
enum EthogramCode ethogram_agent_copy(struct EthogramAgent agent, struct EthogramAgent *copy);

// Gives an agent its callbacks, and the pointer that each of them gets. That can be null.
//
// Ownership: the host is copied. The body stays yours, and must last while the agent can be ticked, stopped, reloaded
// or consulted. Threads: one at a time.
enum EthogramCode ethogram_agent_attach(struct EthogramAgent agent, const struct EthogramHost *host, void *body);

// Advances an agent's clock by the frame's own time, and runs it with the events that have arrived. `status` is optional.
//
// If a callback abandons the tick or gives a wrong answer, the agent is put back as it was, and no more callbacks come
// but a `stop` for each action that the tick has started. An action that ended or was stopped in that tick is not
// asked again: the next tick has its result, which for a stop is failure.
//
// Ownership: nothing is kept. Threads: one at a time, with the callbacks on the calling thread.
enum EthogramCode ethogram_agent_tick(struct EthogramAgent agent,
                                      double seconds,
                                      const struct EthogramEvent *events,
                                      size_t event_count,
                                      EthogramStatus *status);

// How an agent's last tick ended, in a crowd or by itself. It is running before the first.
//
// Ownership: nothing. Threads: one at a time.
enum EthogramCode ethogram_agent_status(struct EthogramAgent agent, EthogramStatus *status);

// Stops an agent's running actions and leaves its states. It begins afresh if it is ticked again.
//
// If a callback abandons this, the agent still stops, and so do all its actions.
//
// Ownership: nothing. Threads: one at a time, with the callbacks on the calling thread.
enum EthogramCode ethogram_agent_stop(struct EthogramAgent agent);

// Switches an agent to its behaviour in another cast, and keeps all that still exists.
//
// What is gone is stopped during the call, with the old cast's numbers. If a callback abandons this, the agent is still
// reloaded. Bind both casts to one offer, and the numbers stay the same.
//
// Ownership: the cast stays yours. Threads: one at a time, with the callbacks on the calling thread.
enum EthogramCode ethogram_agent_reload(struct EthogramAgent agent, struct EthogramCast cast);

// Lists the actions that an agent has started and will go on with, as after a restore.
//
// Ownership: the list is yours. Threads: one at a time.
enum EthogramCode ethogram_agent_running_actions(struct EthogramAgent agent,
                                                 struct EthogramRunningAction *actions,
                                                 size_t room,
                                                 size_t *count);

// Frees an agent, and takes it out of its crowd. It calls no callback, so stop it first if its actions should end.
//
// Ownership: the handle ends, and the body is never used again. Threads: any at once, and from another agent's
// callback, but not while this one is calling its own.
enum EthogramCode ethogram_agent_free(struct EthogramAgent agent);

// Reads a JSON export, of one behaviour or of all. The text need not end in a zero.
//
// Until it is bound, its callbacks get the export's own numbers, which change when the designer edits the game model.
//
// Ownership: the text is only read, and the cast is yours to free. Threads: any at once.
enum EthogramCode ethogram_cast_load(const char *json, size_t length, struct EthogramCast *cast);

// Says what an export holds, and what it needs of a game.
//
// Ownership: the tables are the cast's, until it is freed. Threads: any at once.
enum EthogramCode ethogram_cast_describe(struct EthogramCast cast, const struct EthogramDescription **description);

// Makes a cast of the same behaviours, whose callbacks get the offer's numbers. Only what they use must be offered.
//
// Ownership: the offer is only read, and both casts are yours to free. Threads: any at once.
enum EthogramCode ethogram_cast_bind(struct EthogramCast cast,
                                     const struct EthogramModel *offer,
                                     struct EthogramCast *bound);

// Frees a cast. Its agents and teams go on.
//
// Ownership: the handle and its description end. Threads: any at once.
enum EthogramCode ethogram_cast_free(struct EthogramCast cast);

// Makes a crowd with nobody in it.
//
// Ownership: the crowd is yours to free. Threads: any at once.
enum EthogramCode ethogram_crowd_new(struct EthogramCrowd *crowd);

// Has a crowd tick an agent from now on. All else is done to the agent as before. `key` is optional.
//
// Ownership: the agent stays yours. Threads: one at a time for both.
enum EthogramCode ethogram_crowd_add(struct EthogramCrowd crowd, struct EthogramAgent agent, uint64_t *key);

// Takes an agent out of its crowd, without the events and ends that it has yet to hear of. Its actions go on.
//
// Ownership: the agent stays yours. Threads: one at a time.
enum EthogramCode ethogram_agent_leave_crowd(struct EthogramAgent agent);

// Lists a crowd's agents, in the order in which they take their turns.
//
// Ownership: the list is yours, and makes no new handles. Threads: one at a time.
enum EthogramCode ethogram_crowd_members(struct EthogramCrowd crowd,
                                         struct EthogramMember *members,
                                         size_t room,
                                         size_t *count);

// Sets the most agents that have a turn in one tick, or with 0 lifts the limit. Nobody is starved.
//
// Ownership: nothing. Threads: one at a time.
enum EthogramCode ethogram_crowd_set_limit(struct EthogramCrowd crowd, size_t agents);

// Writes a crowd as bytes: its agents, their keys and levels of detail, and what they have yet to hear of.
//
// Ownership: the bytes are yours. Threads: one at a time.
enum EthogramCode ethogram_crowd_save(struct EthogramCrowd crowd, uint8_t *bytes, size_t room, size_t *count);

// Makes a crowd that carries on as the saved one would have, after any patch. Attach a host to each of its members.
//
// Ownership: the bytes are only read. The crowd is yours to free, and so is each member. Threads: any at once.
enum EthogramCode ethogram_crowd_restore(struct EthogramCast cast,
                                         const uint8_t *bytes,
                                         size_t length,
                                         EthogramReport report,
                                         void *user,
                                         struct EthogramCrowd *crowd);

// Gives every thing that a restored crowd's agents remember, or have yet to hear of, its present number.
//
// Ownership: nothing is kept. Threads: one at a time.
enum EthogramCode ethogram_crowd_map_things(struct EthogramCrowd crowd, EthogramThingMap map, void *user);

// Frees a crowd. Each of its agents is by itself again.
//
// Ownership: the handle ends, and the agents stay yours. Threads: one at a time.
enum EthogramCode ethogram_crowd_free(struct EthogramCrowd crowd);

// Says that a reported sensor may now give an agent of a crowd another answer.
//
// Ownership: nothing. Threads: any at once, also from a callback. It counts from the next tick.
enum EthogramCode ethogram_agent_report_change(struct EthogramAgent agent, uint32_t sensor);

// The same for every agent of a crowd, as when night falls.
//
// Ownership: nothing. Threads: any at once, also from a callback. It counts from the next tick.
enum EthogramCode ethogram_crowd_report_change(struct EthogramCrowd crowd, uint32_t sensor);

// Says that an action of an agent of a crowd has ended. It is ignored if none with that handle is running.
//
// Ownership: nothing. Threads: any at once, also from a callback. It counts from the next tick.
enum EthogramCode ethogram_agent_report_end(struct EthogramAgent agent, uint64_t handle, bool succeeded);

// Gives an agent of a crowd an event for its next tick. It sleeps on if it is not listening for that.
//
// Ownership: the event is copied. Threads: any at once, also from a callback.
enum EthogramCode ethogram_agent_send(struct EthogramAgent agent, const struct EthogramEvent *event);

// Sets the level of detail of an agent of a crowd: while it is awake, it is ticked once in so many ticks.
//
// Ownership: nothing. Threads: any at once, also from a callback.
enum EthogramCode ethogram_agent_poll_every(struct EthogramAgent agent, uint16_t ticks);

// Says whether an agent of a crowd sleeps, and for how long.
//
// Ownership: nothing. Threads: one at a time.
enum EthogramCode ethogram_agent_waits(struct EthogramAgent agent, struct EthogramWaits *waits);

// Advances a crowd's clock by the frame's own time, and ticks each agent that is due.
//
// `turns` is optional, and is set to how many were due, also on a failure. An agent whose tick fails is put back as by
// `ethogram_agent_tick`, loses that tick's time and events, and is due again. The others have their turns, and the code
// is that of the first failure.
//
// Ownership: nothing is kept. Threads: one at a time. The callbacks are on the calling thread if `jobs` is null, and
// otherwise those of different agents can run at once.
enum EthogramCode ethogram_crowd_tick(struct EthogramCrowd crowd,
                                      double seconds,
                                      const struct EthogramJobs *jobs,
                                      size_t *turns);

// Why this thread's last failed call failed, as plain sentences. It is never null.
//
// Ownership: the library's, until the thread's next failure. Threads: each has its own.
const char *ethogram_last_error(void);

// Makes an event from its name and its first fields. Those that are left out take their defaults.
//
// Ownership: nothing is kept. Threads: any at once.
enum EthogramCode ethogram_event_make(struct EthogramCast cast,
                                      const char *name,
                                      const struct EthogramValue *fields,
                                      size_t field_count,
                                      struct EthogramEvent *event);

// Opens an event, such as one that an agent has sent.
//
// Ownership: the name and any texts are the cast's, until it is freed. Threads: any at once.
enum EthogramCode ethogram_event_read(struct EthogramCast cast,
                                      const struct EthogramEvent *event,
                                      struct EthogramEventFields *fields);

// Writes an agent's state as bytes, which every engine and both exports can restore.
//
// Ownership: the bytes are yours. Threads: one at a time.
enum EthogramCode ethogram_agent_save(struct EthogramAgent agent, uint8_t *bytes, size_t room, size_t *count);

// Makes an agent that carries on as the saved one would have, after any patch. It has no host yet.
//
// Ownership: the bytes are only read, and the agent is yours to free. Threads: any at once.
enum EthogramCode ethogram_agent_restore(struct EthogramCast cast,
                                         const uint8_t *bytes,
                                         size_t length,
                                         EthogramReport report,
                                         void *user,
                                         struct EthogramAgent *agent);

// Gives every thing that a restored agent remembers its present number. Call it before the first tick.
//
// Ownership: nothing is kept. Threads: one at a time.
enum EthogramCode ethogram_agent_map_things(struct EthogramAgent agent, EthogramThingMap map, void *user);

// Begins a recording for the editor, in place of any that has not been taken. A recorded agent stays awake in a crowd.
//
// Ownership: the agent keeps the bytes until they are taken. Threads: one at a time.
enum EthogramCode ethogram_agent_start_recording(struct EthogramAgent agent);

// Hands over what has been recorded since the last time. Append each such piece to one file.
//
// Ownership: the bytes are yours, and the agent forgets them if they fit. Threads: one at a time.
enum EthogramCode ethogram_agent_take_recording(struct EthogramAgent agent, uint8_t *bytes, size_t room, size_t *count);

// Records no further ticks. What has been recorded can still be taken.
//
// Ownership: nothing. Threads: one at a time.
enum EthogramCode ethogram_agent_stop_recording(struct EthogramAgent agent);

// Makes a team for an intention table and all that it teams up with. The seed decides what it explores.
//
// Ownership: the team is yours to free. Threads: any at once.
enum EthogramCode ethogram_team_new(struct EthogramCast cast,
                                    const char *behaviour,
                                    uint64_t seed,
                                    struct EthogramTeam *team);

// Has a member plan, with the events of its coming tick. It reads sensors, and starts no action. A new member joins.
//
// If a callback abandons this, the team takes the sensors that were not read for no, zero or nothing, in this one round.
//
// Ownership: nothing is kept. Threads: one at a time for both, with the callbacks on the calling thread.
enum EthogramCode ethogram_team_consult(struct EthogramTeam team,
                                        uint64_t member,
                                        struct EthogramAgent agent,
                                        const struct EthogramEvent *events,
                                        size_t event_count);

// Revises the plans of those who were consulted since the last time. Any other member has left the team.
//
// Ownership: nothing. Threads: one at a time.
enum EthogramCode ethogram_team_revise(struct EthogramTeam team, double seconds);

// Gives a member its goal for its next tick, its role and the shared variables.
//
// Ownership: nothing is kept. Threads: one at a time for both.
enum EthogramCode ethogram_team_instruct(struct EthogramTeam team, uint64_t member, struct EthogramAgent agent);

// Takes what a member did to the shared variables in its last tick, when it dies or leaves.
//
// Ownership: nothing is kept. Threads: one at a time for both.
enum EthogramCode ethogram_team_see_off(struct EthogramTeam team, uint64_t member, struct EthogramAgent agent);

// Calls back with each thing that a team has learnt.
//
// Ownership: nothing is kept. Threads: one at a time.
enum EthogramCode ethogram_team_experience(struct EthogramTeam team,
                                           void (*visit)(void *user, const struct EthogramLesson *lesson),
                                           void *user);

// Makes a team forget all that it has learnt.
//
// Ownership: nothing. Threads: one at a time.
enum EthogramCode ethogram_team_clear_experience(struct EthogramTeam team);

// Writes a team's members, roles, shared variables and experience as bytes, between two ticks.
//
// Ownership: the bytes are yours. Threads: one at a time.
enum EthogramCode ethogram_team_save(struct EthogramTeam team, uint8_t *bytes, size_t room, size_t *count);

// Makes a team that carries on as the saved one would have, after any patch. It is also how a team follows a reload.
//
// Ownership: the bytes are only read, and the team is yours to free. Threads: any at once.
enum EthogramCode ethogram_team_restore(struct EthogramCast cast,
                                        const char *behaviour,
                                        const uint8_t *bytes,
                                        size_t length,
                                        struct EthogramTeam *team);

// Gives a restored team's members, and the things that they share, their present numbers.
//
// Ownership: nothing is kept. Threads: one at a time.
enum EthogramCode ethogram_team_map_things(struct EthogramTeam team, EthogramThingMap map, void *user);

// Frees a team. Its members plan alone from then on.
//
// Ownership: the handle ends. Threads: any at once.
enum EthogramCode ethogram_team_free(struct EthogramTeam team);

// Reads a variable of the agent, or a variable or parameter of its behaviour.
//
// Ownership: a text is the agent's, until it is reloaded or freed. Threads: one at a time.
enum EthogramCode ethogram_agent_get(struct EthogramAgent agent, const char *name, struct EthogramValue *value);

// Sets one, within its range. A parameter then no longer follows its variant.
//
// Ownership: nothing is kept. Threads: one at a time.
enum EthogramCode ethogram_agent_set(struct EthogramAgent agent, const char *name, const struct EthogramValue *value);

// Reads one thing's value, in a variable that has one for each.
//
// Ownership: a text is the agent's, until it is reloaded or freed. Threads: one at a time.
enum EthogramCode ethogram_agent_get_for(struct EthogramAgent agent,
                                         const char *name,
                                         uint64_t thing,
                                         struct EthogramValue *value);

// Sets it. It is refused if another thing's value would have to be forgotten.
//
// Ownership: nothing is kept. Threads: one at a time.
enum EthogramCode ethogram_agent_set_for(struct EthogramAgent agent,
                                         const char *name,
                                         uint64_t thing,
                                         const struct EthogramValue *value);

// Lists the things for which such a variable has been set, from the one that was set longest ago.
//
// Ownership: the list is yours. Threads: one at a time.
enum EthogramCode ethogram_agent_things_of(struct EthogramAgent agent,
                                           const char *name,
                                           uint64_t *things,
                                           size_t room,
                                           size_t *count);

// Has a parameter that was set follow its variant and its default again.
//
// Ownership: nothing is kept. Threads: one at a time.
enum EthogramCode ethogram_agent_reset_parameter(struct EthogramAgent agent, const char *name);

// Gives a running agent another variant, or with a null or blank name none. Parameters that were set stay set.
//
// Ownership: nothing is kept. Threads: one at a time.
enum EthogramCode ethogram_agent_switch_variant(struct EthogramAgent agent, const char *variant);

// Writes the name of an agent's behaviour, with its ending zero.
//
// Ownership: the name is yours. Threads: one at a time.
enum EthogramCode ethogram_agent_behaviour_name(struct EthogramAgent agent, char *name, size_t room, size_t *count);

// The same for its variant, whose name is blank if it has none.
//
// Ownership: the name is yours. Threads: one at a time.
enum EthogramCode ethogram_agent_variant_name(struct EthogramAgent agent, char *name, size_t room, size_t *count);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ETHOGRAM_H */
