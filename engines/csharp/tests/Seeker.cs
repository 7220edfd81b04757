#nullable enable

using System;
using System.IO;
using ClassLiModel;

namespace Ethogram.Tests
{
    /// <summary>A character of the model whose names are all awkward in C#, with every listener.</summary>
    internal sealed class Seeker : IGame, IEventListener, ILogListener, IStepListener
    {
        public static readonly Cast Awkward = Binding.Load(File.ReadAllBytes("awkward.json"));

        private readonly char[] logged = new char[100];
        private int loggedLength;

        public Seeker(string behaviour, string variant = "")
        {
            Agent = Awkward.CreateAgent(behaviour, variant);
            Agent.Attach(this);
        }

        public Agent Agent { get; }
        public int Counted { get; private set; }
        public int Finds { get; private set; }
        public int Echoes { get; private set; }
        public string Sought { get; private set; } = "";
        public string Entered { get; private set; } = "";
        public Audience Audience { get; private set; }
        public string Logged => new(logged, 0, loggedLength);

        public bool Class => true;
        public ClassLiModel.Ethogram Send2 => ClassLiModel.Ethogram.Loud;
        public Position StartFind => default;
        public Host GetType_ => Host.ToString_;
        public Thing? Sensors => null;

        public int Class2(Binding2 @this) => (int)@this;

        public void Things(float things2, ThingList things)
        {
            for (ulong id = 0; id < things2; id++) things.Add(new Thing(id));
        }

        public Status StartFind2(Handle handle, string handle2)
        {
            Sought = handle2;
            Finds++;
            return Status.Running;
        }

        public Status UpdateFind(Handle handle) => Status.Success;
        public void StopFind(Handle handle) => Finds--;
        public Thing? FindSpot(Handle handle) => new Thing(5);

        public bool Update2(int @int)
        {
            Counted = @int;
            return true;
        }

        public void Send(in PackedEvent sent, Audience audience)
        {
            if (Events.Make2.TryRead(Awkward, sent, out _)) Echoes++;
            Audience = audience;
        }

        public void Log(ReadOnlySpan<char> message)
        {
            message.CopyTo(logged);
            loggedLength = message.Length;
        }

        public void Fault(ReadOnlySpan<char> message) => throw new InvalidOperationException(message.ToString());

        public void Observe(Happening happening, Part part, string name)
        {
            if (happening == Happening.Began && part == Part.InnermostState) Entered = name;
        }
    }
}
