#nullable enable

using System.Collections.Generic;
using DungeonModel;
using Ethogram.Unity;
using UnityEngine;

namespace Ethogram.Samples
{
    /// <summary>Put it on a capsule, choose the export beside this file, and give it any other object as its hero.</summary>
    /// <remarks>Then press Play, drag the hero near in the Scene view, and lower the goblin's health.</remarks>
    public sealed class Goblin : AgentComponent, IGame
    {
        private const float FullHealth = 100;
        private const float Far = 100;
        private const float Sight = 8;
        private const float ArmsLength = 1.5f;
        private const float HealingPerSecond = 20;

        private static readonly List<Goblin> All = new();

        [SerializeField] private GameObject? hero;
        [SerializeField, Range(0, FullHealth)] private float health = FullHealth;
        private Vector3 lair;
        private Vector3 goal;
        private float speed;

        public float Health => health;
        public Position Lair => lair.ToPosition();
        public Thing? Hero => DistanceTo(hero.ToThing()) <= Sight ? hero.ToThing() : null;

        public void Goblins(ThingList things)
        {
            foreach (Goblin other in All)
            {
                if (other != this && other.gameObject.ToThing() is Thing thing) things.Add(thing);
            }
        }

        public Position PositionOf(Thing? thing) =>
            thing.ToGameObject() is GameObject found ? found.transform.position.ToPosition() : default;

        public float DistanceTo(Thing? thing) =>
            thing.ToGameObject() is GameObject found ? Vector3.Distance(transform.position, found.transform.position) : Far;

        // It has one pair of legs, so only one walk runs at a time and the handle is not needed.
        public Status StartGoTo(Handle handle, Position place, Gait gait)
        {
            goal = place.ToVector();
            speed = gait == Gait.Run ? 4 : 1;
            return Status.Running;
        }

        public Status UpdateGoTo(Handle handle)
        {
            // This game does not save its walks, so after a restore the behaviour has to begin another.
            if (speed == 0) return Status.Failure;
            transform.position = Vector3.MoveTowards(transform.position, goal, speed * Time.deltaTime);
            return Vector3.Distance(transform.position, goal) < 0.1f ? Status.Success : Status.Running;
        }

        public void StopGoTo(Handle handle) => speed = 0;

        public Status StartRest(Handle handle) => Status.Running;

        public Status UpdateRest(Handle handle)
        {
            health = System.Math.Min(FullHealth, health + (HealingPerSecond * Time.deltaTime));
            return health < FullHealth ? Status.Running : Status.Success;
        }

        public void StopRest(Handle handle)
        {
        }

        public bool Strike(Thing? target) => DistanceTo(target) <= ArmsLength && Shout("Take that!");

        public bool Shout(string words)
        {
            Debug.Log(words, this);
            return true;
        }

        protected override IHost CreateHost() => Binding.HostOf(this);

        protected override void OnEnable()
        {
            All.Add(this);
            base.OnEnable();
        }

        protected override void OnDisable()
        {
            All.Remove(this);
            base.OnDisable();
        }

        private void Awake() => lair = transform.position;
    }
}
