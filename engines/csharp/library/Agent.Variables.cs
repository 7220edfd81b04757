#nullable enable

using System;
using Ethogram.Interop;

namespace Ethogram
{
    public sealed unsafe partial class Agent
    {
        /// <summary>Reads a variable or a parameter. With a thing, it reads that thing's value.</summary>
        public Value Get(string name, Thing? of = null)
        {
            byte* text = Arena.Cleared().Text(name);
            NativeValue native;
            Check(of is Thing thing
                ? Native.ethogram_agent_get_for(Id, text, thing.Id, &native)
                : Native.ethogram_agent_get(Id, text, &native));
            Value value = Value.Of(&native);
            GC.KeepAlive(this);
            return value;
        }

        /// <summary>Sets one, within its range. A parameter then no longer follows its variant.</summary>
        public void Set(string name, Value value, Thing? of = null)
        {
            Arena arena = Arena.Cleared();
            NativeValue native = value.ToNative(arena);
            Check(of is Thing thing
                ? Native.ethogram_agent_set_for(Id, arena.Text(name), thing.Id, &native)
                : Native.ethogram_agent_set(Id, arena.Text(name), &native));
        }

        /// <inheritdoc cref="Get(string, Thing?)"/>
        public T Get<T>(Variable<T> variable, Thing? of = null) => variable.Read(Get(variable.Name, of));

        /// <inheritdoc cref="Set(string, Value, Thing?)"/>
        public void Set<T>(Variable<T> variable, T value, Thing? of = null) => Set(variable.Name, variable.Write(value), of);

        /// <summary>The things for which a variable has been set, from the one that was set longest ago.</summary>
        public Thing[] ThingsOf(string name)
        {
            byte* text = Arena.Cleared().Text(name);
            return Lists.Read<Thing>(this, (id, items, room, count) =>
                Native.ethogram_agent_things_of(id, text, items, room, count));
        }

        /// <summary>Has a parameter that was set follow its variant and its default again.</summary>
        public void ResetParameter(string name) => Check(Native.ethogram_agent_reset_parameter(Id, Arena.Cleared().Text(name)));

        /// <summary>Gives it another variant, or with a blank name none. Parameters that were set stay set.</summary>
        public void SwitchVariant(string name) => Check(Native.ethogram_agent_switch_variant(Id, Arena.Cleared().Text(name)));
    }
}
