# For the scripts here to source. It finds the SDK that `install` chose, and keeps it quiet and short-lived.
csharp=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(cd "$csharp/../.." && pwd)
if ! command -v dotnet >/dev/null; then
    export DOTNET_ROOT=$csharp/target/dotnet/lib/dotnet
    export PATH=$DOTNET_ROOT:$PATH
fi
export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
export DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
export MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false
native=$root/engines/c/target
exported=$csharp/target/exported
ethogram=${ETHOGRAM:-$root/target/debug/ethogram}

# Writes NAME.json and NAME.cs where the projects here look for them.
export_project() {
    local name
    name=$exported/$(basename "$1" .ethogram.json)
    mkdir -p "$exported"
    "$ethogram" export "$1" --all --format json -o "$name.json"
    "$ethogram" export "$1" --format csharp -o "$name.cs"
}

build_native() {
    cargo build --quiet --locked --manifest-path "$root/engines/c/Cargo.toml" --target-dir "$native" "$@"
}

build() {
    dotnet build --disable-build-servers --configuration Release --verbosity quiet -consoleLoggerParameters:NoSummary "$@"
}

# As Unity does: the SDK's compiler, on the library's source, for Mono's class library. Takes the output, and more sources.
build_for_mono() {
    local sdk classes
    sdk=$(dirname "$(realpath "$(command -v dotnet)")")/sdk/$(dotnet --version)
    classes=$(dirname "$(realpath "$(command -v mono)")")/../lib/mono/4.5
    dotnet "$sdk/Roslyn/bincore/csc.dll" -nologo -noconfig -nostdlib -langversion:9 -unsafe -optimize -warnaserror \
        -reference:"$classes"/{mscorlib,System,System.Core}.dll -recurse:"$csharp/library/*.cs" -out:"$1" "${@:2}"
}
