#nullable enable

using System;
using System.IO;
using ArenaModel;

namespace Ethogram.Tests
{
    /// <summary>A team of one, on a host that goes by number. It always sees the monster, and has 80 of every number.</summary>
    internal sealed class Squad : IHost, IDisposable
    {
        public static readonly Cast Squads = Binding.Load(File.ReadAllText("squads.json"));
        public static readonly Thing Member = new(1);

        public Squad()
        {
            Team.ClearExperience();
            Agent.Attach(this);
            Agent.Set("uses_learning", true);
        }

        public Team Team { get; } = Squads.CreateTeam(Behaviours.LearningMember.Name, 3);
        public Agent Agent { get; } = Squads.CreateAgent(Behaviours.LearningMember.Name);
        public Exception? Trouble { get; set; }
        public Offer Offer => Binding.Offer;

        public void Tick()
        {
            Team.Consult(Member, Agent);
            Team.Revise(0.5);
            Team.Instruct(Member, Agent);
            Agent.Tick(0.5);
        }

        public Value Sense(int sensor, Arguments arguments) => Offer.Model.Sensors[sensor] switch
        {
            _ when Trouble != null => throw Trouble,
            { Type: { Kind: ValueKind.YesNo } } => (Value)true,
            { Type: { Kind: ValueKind.Thing } } => (Value)new Thing(9),
            { Type: { Kind: ValueKind.Position } } => (Value)default(Position),
            { Name: "stance_of" } => (Value)0,
            _ => (Value)80,
        };

        public void List(int sensor, Arguments arguments, ThingList things) => things.Add(new Thing(9));
        public Status Start(int action, Handle handle, Arguments arguments) => Status.Success;
        public Status Update(int action, Handle handle) => Status.Success;
        public void Stop(int action, Handle handle) => throw new InvalidOperationException("No action lasts.");
        public Value Output(int action, Handle handle, int output) => default;

        public void Dispose()
        {
            Agent.Dispose();
            Team.Dispose();
        }
    }
}
