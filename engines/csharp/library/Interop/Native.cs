#nullable enable

using System;
using System.Runtime.InteropServices;

namespace Ethogram.Interop
{
    /// <summary>The functions of ethogram.h. A struct of one 64-bit number is passed as that number, and a bool as a byte.</summary>
    internal static unsafe class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "ethogram";
#endif
        private const CallingConvention Convention = CallingConvention.Cdecl;

        /// <summary>The ETHOGRAM_VERSION that these declarations follow.</summary>
        public const uint Version = 100;

        public static void CheckVersion()
        {
            uint found = ethogram_version();
            if (found >= Version) return;
            throw new EthogramException(ErrorCode.Mismatch, $"The native library has version {found}, and {Version} is needed.");
        }

        [DllImport(Library, CallingConvention = Convention)]
        public static extern uint ethogram_version();

        [DllImport(Library, CallingConvention = Convention)]
        public static extern byte* ethogram_last_error();

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_cast_load(byte* json, nuint length, ulong* cast);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_cast_describe(ulong cast, NativeDescription** description);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_cast_bind(ulong cast, NativeModel* offer, ulong* bound);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_cast_free(ulong cast);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_event_make(
            ulong cast, byte* name, NativeValue* fields, nuint count, PackedEvent* made);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_event_read(ulong cast, PackedEvent* packed, NativeFields* fields);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_new(
            ulong cast, byte* behaviour, byte* variant, ulong seed, ulong* agent);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_copy(ulong agent, ulong* copy);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_attach(ulong agent, NativeHost* host, IntPtr body);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_tick(
            ulong agent, double seconds, PackedEvent* events, nuint count, Status* status);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_status(ulong agent, Status* status);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_stop(ulong agent);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_reload(ulong agent, ulong cast);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_running_actions(
            ulong agent, void* actions, nuint room, nuint* count);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_free(ulong agent);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_save(ulong agent, void* bytes, nuint room, nuint* count);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_restore(
            ulong cast, byte* bytes, nuint length, IntPtr report, IntPtr user, ulong* agent);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_map_things(ulong agent, IntPtr map, IntPtr user);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_start_recording(ulong agent);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_take_recording(
            ulong agent, void* bytes, nuint room, nuint* count);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_stop_recording(ulong agent);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_get(ulong agent, byte* name, NativeValue* value);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_set(ulong agent, byte* name, NativeValue* value);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_get_for(ulong agent, byte* name, ulong thing, NativeValue* value);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_set_for(ulong agent, byte* name, ulong thing, NativeValue* value);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_things_of(
            ulong agent, byte* name, void* things, nuint room, nuint* count);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_reset_parameter(ulong agent, byte* name);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_switch_variant(ulong agent, byte* variant);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_behaviour_name(ulong agent, void* name, nuint room, nuint* count);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_variant_name(ulong agent, void* name, nuint room, nuint* count);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_leave_crowd(ulong agent);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_report_change(ulong agent, int sensor);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_report_end(ulong agent, ulong handle, byte succeeded);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_send(ulong agent, PackedEvent* sent);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_poll_every(ulong agent, ushort ticks);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_agent_waits(ulong agent, Waits* waits);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_crowd_new(ulong* crowd);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_crowd_add(ulong crowd, ulong agent, ulong* key);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_crowd_members(ulong crowd, void* members, nuint room, nuint* count);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_crowd_set_limit(ulong crowd, nuint agents);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_crowd_save(ulong crowd, void* bytes, nuint room, nuint* count);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_crowd_restore(
            ulong cast, byte* bytes, nuint length, IntPtr report, IntPtr user, ulong* crowd);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_crowd_map_things(ulong crowd, IntPtr map, IntPtr user);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_crowd_report_change(ulong crowd, int sensor);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_crowd_tick(ulong crowd, double seconds, NativeJobs* jobs, nuint* turns);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_crowd_free(ulong crowd);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_team_new(ulong cast, byte* behaviour, ulong seed, ulong* team);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_team_consult(
            ulong team, ulong member, ulong agent, PackedEvent* events, nuint count);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_team_revise(ulong team, double seconds);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_team_instruct(ulong team, ulong member, ulong agent);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_team_see_off(ulong team, ulong member, ulong agent);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_team_experience(ulong team, IntPtr visit, IntPtr user);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_team_clear_experience(ulong team);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_team_save(ulong team, void* bytes, nuint room, nuint* count);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_team_restore(
            ulong cast, byte* behaviour, byte* bytes, nuint length, ulong* team);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_team_map_things(ulong team, IntPtr map, IntPtr user);

        [DllImport(Library, CallingConvention = Convention)]
        public static extern ErrorCode ethogram_team_free(ulong team);
    }
}
