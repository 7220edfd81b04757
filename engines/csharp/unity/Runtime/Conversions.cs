#nullable enable

using UnityEngine;

namespace Ethogram.Unity
{
    /// <summary>Game objects as things, and vectors as positions.</summary>
    /// <remarks>A thing is Unity's own number for the object, so no table has to outlast a domain reload.</remarks>
    public static class Conversions
    {
        public static Position ToPosition(this Vector3 vector) => new(vector.x, vector.y, vector.z);

        public static Vector3 ToVector(this Position position) => new(position.X, position.Y, position.Z);

        /// <summary>There is none for null, or for an object that has been destroyed.</summary>
        public static Thing? ToThing(this GameObject? gameObject) => gameObject == null ? null : new Thing(IdOf(gameObject));

        /// <summary>It is null for nothing, or if the object has been destroyed.</summary>
        public static GameObject? ToGameObject(this Thing? thing)
        {
            GameObject? found = thing is Thing some ? ObjectOf(some.Id) as GameObject : null;
            // A destroyed object is null only to Unity's own operator.
            return found == null ? null : found;
        }

#if UNITY_6000_4_OR_NEWER
        private static ulong IdOf(Object owner) => EntityId.ToULong(owner.GetEntityId());

        private static Object ObjectOf(ulong id) => Resources.EntityIdToObject(EntityId.FromULong(id));
#else
        private static ulong IdOf(Object owner) => unchecked((uint)owner.GetInstanceID());

#pragma warning disable CS0618 // Unity 6.3 deprecates it, and has no way yet to make an EntityId of a ulong.
        private static Object ObjectOf(ulong id) => Resources.InstanceIDToObject(unchecked((int)id));
#pragma warning restore CS0618
#endif
    }
}
