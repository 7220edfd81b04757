#nullable enable

using System;
using System.Reflection;
using Ethogram.Modelling;
using UnityEditor;
using UnityEngine;

namespace Ethogram.Unity.Editing
{
    internal static class GameModelMenu
    {
        [MenuItem("Tools/Ethogram/Write Game Models")]
        private static void WriteAll()
        {
            foreach (Type game in TypeCache.GetTypesWithAttribute<GameModelAttribute>())
            {
                // The editor's working folder is the project's.
                string path = game.GetCustomAttribute<GameModelAttribute>()?.File ?? $"{game.Name}.model.json";
                Debug.Log(GameModelFile.Write(game, path) ? $"Wrote {path}." : $"{path} is up to date.");
            }
            AssetDatabase.Refresh();
        }
    }
}
