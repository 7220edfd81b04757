#nullable enable

using System;
using System.Collections.Generic;
using Ethogram.Hosting;
using UnityEngine;

namespace Ethogram.Unity
{
    /// <summary>Runs a behaviour while it is enabled. Derive from it, and implement the game model's interface.</summary>
    public abstract class AgentComponent : MonoBehaviour, IEventListener, ILogListener
    {
        // Each leaves as it is disabled, so this is right whether or not Play mode reloads the domain.
        private static readonly List<AgentComponent> Running = new();

        public ExportAsset? Export;

        [Tooltip("Decides its random choices. With 0, they follow from Unity's number for the object.")]
        public int Seed;

        [Tooltip("Events for the team go to those with the same number.")]
        public int TeamNumber;

        [HideInInspector] public AgentSettings Settings = new();

        // Unity carries a private field over a domain reload, and does not store it in the scene.
        private byte[] suspended = Array.Empty<byte>();
        private byte[] suspendedEvents = Array.Empty<byte>();
        private AgentDriver? driver;

        /// <summary>There is none while it is disabled.</summary>
        public Agent? Agent => driver?.Agent;

        /// <summary>Gives it an event for its next tick. It is dropped while the component is disabled.</summary>
        public void Post(in PackedEvent sent) => driver?.Post(sent);

        /// <summary>Passes an event on to the other enabled components that it is for.</summary>
        public virtual void Send(in PackedEvent sent, Audience audience)
        {
            PackedEvent signed = gameObject.ToThing() is Thing sender ? sent.SentBy(sender) : sent;
            foreach (AgentComponent other in Running)
            {
                if (other == this || other.gameObject.ToThing() is not Thing receiver) continue;
                float distance = Vector3.Distance(transform.position, other.transform.position);
                if (audience.Includes(receiver, distance, other.TeamNumber == TeamNumber)) other.Post(signed);
            }
        }

        public virtual void Log(ReadOnlySpan<char> message) => Debug.Log(message.ToString(), this);

        public virtual void Fault(ReadOnlySpan<char> message) => Debug.LogWarning(message.ToString(), this);

        /// <summary>Carries on from what <see cref="Ethogram.Agent.Save"/> gave, in place of the present agent.</summary>
        /// <remarks>The present one's actions are stopped, so load your side of the running actions afterwards.</remarks>
        public void Restore(byte[] saved, ICollection<Loss>? losses = null)
        {
            if (driver == null) throw new InvalidOperationException("Enable the component before you restore it.");
            Agent restored = driver.Agent.Cast.Restore(saved, losses);
            restored.Attach(CreateHost(), this);
            driver = driver.ReplaceWith(restored);
        }

        /// <summary>Usually <c>Binding.HostOf(this)</c>.</summary>
        protected abstract IHost CreateHost();

        protected virtual void OnEnable()
        {
            if (Export == null)
            {
                Debug.LogWarning("This agent has no export. Choose one, and then enable it again.", this);
                return;
            }
            byte[] saved = suspended;
            suspended = Array.Empty<byte>();
            IHost host = CreateHost();
            Cast cast = Export.CastFor(host.Offer);
            ulong seed = Seed != 0 ? unchecked((uint)Seed) : gameObject.ToThing().GetValueOrDefault().Id;
            Agent agent = saved is { Length: > 0 }
                ? cast.Restore(saved)
                : Settings.CreateAgent(cast, seed, (_, problem) => Debug.LogWarning(problem, this));
            agent.Attach(host, this);
            driver = new AgentDriver(agent);
            if (saved is { Length: > 0 }) driver.PostSaved(suspendedEvents);
            Running.Add(this);
        }

        protected virtual void Update() => Tick(Time.deltaTime);

        protected virtual void OnDisable()
        {
            Running.Remove(this);
            AgentDriver? ending = driver;
            driver = null;
            if (ending != null && DomainReload.IsUnderWay)
            {
                suspendedEvents = ending.SavePosted();
                suspended = ending.Suspend();
            }
            ending?.Dispose();
        }

        /// <summary>Reloads the agent if its export has changed, and ticks it unless it is in a crowd.</summary>
        protected void Tick(double seconds)
        {
            if (driver != null && Export != null) driver.Tick(seconds, Export.CastFor(driver.Agent.Cast.Offer));
        }
    }
}
