#nullable enable

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;
using Ethogram.Interop;

namespace Ethogram
{
    /// <summary>The behaviours of one export. It never changes, and any threads can use it at once.</summary>
    /// <remarks>Its agents and teams go on after it is disposed of.</remarks>
    public sealed unsafe class Cast : NativeObject
    {
        private Description? description;

        private Cast(ulong id, Offer? offer) : base(id) => Offer = offer;

        /// <summary>What it is bound to. With none, its hosts get the export's own numbers.</summary>
        public Offer? Offer { get; }

        /// <summary>What it holds, and what it needs of a game.</summary>
        public Description Description
        {
            get
            {
                NativeDescription* native;
                Check(Native.ethogram_cast_describe(Id, &native));
                description ??= DescriptionReader.Read(native);
                GC.KeepAlive(this);
                return description;
            }
        }

        /// <summary>Reads a JSON export, of one behaviour or of all.</summary>
        public static Cast Load(string json) => Load(Encoding.UTF8.GetBytes(json));

        /// <inheritdoc cref="Load(string)"/>
        public static Cast Load(ReadOnlySpan<byte> json)
        {
            Native.CheckVersion();
            ulong id;
            ErrorCode code;
            // Mono 6.8 cannot pin a read-only span itself.
            fixed (byte* bytes = &MemoryMarshal.GetReference(json))
            {
                code = Native.ethogram_cast_load(bytes, (nuint)json.Length, &id);
            }
            return code == ErrorCode.None ? new Cast(id, null) : throw EthogramException.Last(code);
        }

        /// <summary>Makes a cast whose hosts get the offer's numbers. All that does not fit is reported together.</summary>
        public Cast Bind(Offer offer)
        {
            var problems = new List<string>(offer.MismatchesWith(Description));
            NativeModel model = OfferWriter.Write(offer.Model, Arena.Cleared());
            ulong id;
            ErrorCode code = Native.ethogram_cast_bind(Id, &model, &id);
            if (code == ErrorCode.Mismatch)
            {
                problems.Insert(0, EthogramException.Last(code).Message);
            }
            else
            {
                Check(code);
                var bound = new Cast(id, offer);
                if (problems.Count == 0) return bound;
                bound.Dispose();
            }
            throw new EthogramException(ErrorCode.Mismatch, string.Join("\n", problems));
        }

        /// <summary>Makes an agent, whose random choices follow from the seed. A blank behaviour is the first.</summary>
        public Agent CreateAgent(string behaviour = "", string variant = "", ulong seed = 0)
        {
            Arena arena = Arena.Cleared();
            ulong id;
            Check(Native.ethogram_agent_new(Id, arena.Text(behaviour), arena.Text(variant), seed, &id));
            return new Agent(id, this);
        }

        /// <summary>Makes a team for an intention table. The seed decides what it explores.</summary>
        public Team CreateTeam(string behaviour = "", ulong seed = 0)
        {
            ulong id;
            Check(Native.ethogram_team_new(Id, Arena.Cleared().Text(behaviour), seed, &id));
            return new Team(id);
        }

        /// <summary>Makes an agent that carries on as the saved one would have, after any patch. It has no host yet.</summary>
        public Agent Restore(ReadOnlySpan<byte> saved, ICollection<Loss>? losses = null)
        {
            using var visit = new Visit(losses);
            ulong id;
            fixed (byte* bytes = &MemoryMarshal.GetReference(saved))
            {
                Check(Native.ethogram_agent_restore(Id, bytes, (nuint)saved.Length, Visit.NoteLoss, visit.User, &id));
            }
            return visit.Finish(new Agent(id, this));
        }

        /// <summary>The same for a crowd. Attach a host to each of its members, and dispose of each in the end.</summary>
        public Crowd RestoreCrowd(ReadOnlySpan<byte> saved, ICollection<Loss>? losses = null)
        {
            using var visit = new Visit(losses);
            ulong id;
            fixed (byte* bytes = &MemoryMarshal.GetReference(saved))
            {
                Check(Native.ethogram_crowd_restore(Id, bytes, (nuint)saved.Length, Visit.NoteLoss, visit.User, &id));
            }
            return visit.Finish(new Crowd(id, this));
        }

        /// <summary>The same for a team. It is also how a team follows a reload.</summary>
        public Team RestoreTeam(string behaviour, ReadOnlySpan<byte> saved)
        {
            ulong id;
            fixed (byte* bytes = &MemoryMarshal.GetReference(saved))
            {
                Check(Native.ethogram_team_restore(Id, Arena.Cleared().Text(behaviour), bytes, (nuint)saved.Length, &id));
            }
            return new Team(id);
        }

        public PackedEvent MakeEvent(OpenEvent open)
        {
            byte* name = Arena.Cleared().Text(open.Name);
            PackedEvent packed;
            Check(Native.ethogram_event_make(Id, name, &open.Fields.First, open.Fields.Count, &packed));
            return packed;
        }

        /// <summary>Answers false if the export does not know the event.</summary>
        public bool TryReadEvent(in PackedEvent packed, out OpenEvent open)
        {
            NativeFields fields;
            ErrorCode code;
            fixed (PackedEvent* pinned = &packed) code = Native.ethogram_event_read(Id, pinned, &fields);
            open = default;
            if (code == ErrorCode.UnknownName) return false;
            Check(code);
            open = new OpenEvent(Texts.Shared(fields.Name)) { Fields = fields };
            GC.KeepAlive(this);
            return true;
        }

        private protected override ErrorCode Free(ulong id) => Native.ethogram_cast_free(id);
    }
}
