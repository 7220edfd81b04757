# Puts the toolchains that `install` has fetched ahead of the system's. The other scripts source this.
web=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
export PATH=$web/target/rust/bin:$web/target/node/bin:$web/node_modules/.bin:$PATH

# Runs Cargo on the WebAssembly module. One profile serves every command, so that the macros are built once.
cargo_for_wasm() {
    cargo "$1" --quiet --locked --release --target wasm32-unknown-unknown \
        --manifest-path "$web/wasm/Cargo.toml" --target-dir "$web/target/cargo" "${@:2}"
}

# Prints the path of the browser that CHROMIUM names, or of one on the path.
find_browser() {
    local name
    for name in "${CHROMIUM:-}" chromium chromium-browser google-chrome; do
        type -P "$name" && return
    done
}
