#nullable enable

using Ethogram.Hosting;
using UnityEngine;

namespace Ethogram.Unity
{
    /// <summary>A JSON export, as the importer makes it.</summary>
    public sealed class ExportAsset : ScriptableObject
    {
        private readonly CastCache casts = new();
        [SerializeField, HideInInspector] private string json = "";

        public static ExportAsset Of(string json)
        {
            ExportAsset asset = CreateInstance<ExportAsset>();
            asset.json = json;
            return asset;
        }

        /// <summary>It is shared, so do not dispose of it. After a new import it is another.</summary>
        public Cast CastFor(Offer? offer) => casts.Get(json, offer);
    }
}
