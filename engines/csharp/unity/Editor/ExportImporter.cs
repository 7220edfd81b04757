#nullable enable

using System;
using System.IO;
using UnityEditor.AssetImporters;

namespace Ethogram.Unity.Editing
{
    /// <summary>Makes an asset of a JSON export. It has an ending of its own, since Unity takes .json for text.</summary>
    [ScriptedImporter(1, "ethogramcast")]
    public sealed class ExportImporter : ScriptedImporter
    {
        public override void OnImportAsset(AssetImportContext context)
        {
            string json = File.ReadAllText(context.assetPath);
            // There is an asset whatever is wrong, so that scenes keep their references.
            ExportAsset asset = ExportAsset.Of(json);
            context.AddObjectToAsset("export", asset);
            context.SetMainObject(asset);
            try
            {
                Cast.Load(json).Dispose();
            }
            catch (EthogramException error)
            {
                context.LogImportError(error.Message);
            }
            catch (DllNotFoundException)
            {
                context.LogImportWarning("The export was not checked, since Ethogram's native plug-in is not loaded.");
            }
        }
    }
}
