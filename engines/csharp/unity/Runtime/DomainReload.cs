#nullable enable

namespace Ethogram.Unity
{
    /// <summary>Tells a component that is disabled for a reload of the scripts from one that the game disables.</summary>
    internal static class DomainReload
    {
#if UNITY_EDITOR
        public static bool IsUnderWay { get; private set; }

        [UnityEditor.InitializeOnLoadMethod]
        private static void Listen()
        {
            UnityEditor.AssemblyReloadEvents.beforeAssemblyReload += () => IsUnderWay = true;
            UnityEditor.AssemblyReloadEvents.afterAssemblyReload += () => IsUnderWay = false;
        }
#else
        public static bool IsUnderWay => false;
#endif
    }
}
