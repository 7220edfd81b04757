#nullable disable
#pragma warning disable CS0626, CS0660, CS0661, CS0824

using System;

// Stand-ins for what the package uses of Unity, by its scripting reference. They are only compiled against.
namespace UnityEngine
{
    public class Object
    {
        public extern string name { get; }
        public static extern bool operator ==(Object x, Object y);
        public static extern bool operator !=(Object x, Object y);
#if UNITY_6000_4_OR_NEWER
        public extern EntityId GetEntityId();
#else
        public extern int GetInstanceID();
#endif
    }

    public struct EntityId
    {
        public static extern EntityId FromULong(ulong input);
        public static extern ulong ToULong(EntityId entityId);
    }

    public static class Resources
    {
        public static extern Object InstanceIDToObject(int instanceID);
        public static extern Object EntityIdToObject(EntityId entityId);
    }

    public class ScriptableObject : Object
    {
        public static extern T CreateInstance<T>() where T : ScriptableObject;
    }

    public sealed class GameObject : Object
    {
        public extern Transform transform { get; }
    }

    public class Component : Object
    {
        public extern GameObject gameObject { get; }
        public extern Transform transform { get; }
    }

    public class Transform : Component
    {
        public extern Vector3 position { get; set; }
    }

    public class Behaviour : Component { }

    public class MonoBehaviour : Behaviour { }

    public struct Vector3
    {
        public float x, y, z;
        public extern Vector3(float x, float y, float z);
        public static extern float Distance(Vector3 a, Vector3 b);
        public static extern Vector3 MoveTowards(Vector3 current, Vector3 target, float maxDistanceDelta);
    }

    public static class Time
    {
        public static extern float deltaTime { get; }
    }

    public static class Debug
    {
        public static extern void Log(object message);
        public static extern void Log(object message, Object context);
        public static extern void LogWarning(object message, Object context);
    }

    public sealed class GUILayoutOption { }

    public static class GUILayout
    {
        public static extern bool Button(string text, params GUILayoutOption[] options);
        public static extern GUILayoutOption ExpandWidth(bool expand);
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class SerializeField : Attribute { }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class HideInInspector : Attribute { }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class TooltipAttribute : Attribute
    {
        public extern TooltipAttribute(string tooltip);
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class RangeAttribute : Attribute
    {
        public extern RangeAttribute(float min, float max);
    }
}
