#nullable enable

using System;
using System.IO;
using DungeonModel;

namespace Ethogram.Tests
{
    /// <summary>A character of the dungeon that counts what it is told to do, and makes no garbage itself.</summary>
    internal sealed class Goblin : IGame
    {
        public static readonly string Json = File.ReadAllText("dungeon.json");
        public static readonly Cast Dungeon = Binding.Load(Json);

        public Goblin(ulong seed = 0) : this(Dungeon.CreateAgent(Behaviours.Goblin.Name, seed: seed))
        {
        }

        public Goblin(Agent agent)
        {
            Agent = agent;
            agent.Attach(this);
        }

        public Agent Agent { get; set; }
        public Action? OnSense { get; set; }
        public Action? OnStart { get; set; }
        public int Walks { get; private set; }
        public int Stops { get; private set; }
        public float Walked { get; private set; }
        public Position Goal { get; private set; }
        public Handle Errand { get; private set; }
        public string Said { get; private set; } = "";

        public Thing? Hero { get; set; }
        public Position Lair => default;

        public float Health
        {
            get
            {
                OnSense?.Invoke();
                return 100;
            }
        }

        public static PackedEvent Alarm(float x) => new Events.Alarm(new Position(x, 0)).Make(Dungeon);

        public void Goblins(ThingList things) => things.Add(new Thing(2));
        public Position PositionOf(Thing? thing) => new(7, 0);
        public float DistanceTo(Thing? thing) => 7;

        public Status StartGoTo(Handle handle, Position place, Gait gait)
        {
            OnStart?.Invoke();
            Walks++;
            Walked += place.X;
            Goal = place;
            Errand = handle;
            return Status.Running;
        }

        public Status UpdateGoTo(Handle handle) => Status.Running;
        public void StopGoTo(Handle handle) => Stops++;
        public Status StartRest(Handle handle) => Status.Running;
        public Status UpdateRest(Handle handle) => Status.Running;
        public void StopRest(Handle handle) => Stops++;
        public bool Strike(Thing? target) => true;

        public bool Shout(string words)
        {
            Said = words;
            return true;
        }
    }
}
