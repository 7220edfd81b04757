//! File names that can be checked out on every system.

/// Windows takes a few names for devices, whatever follows their first dot. Those gain an underscore.
pub fn portable_stem(stem: String) -> String {
    let lower = stem.to_lowercase();
    let is_port = |rest: &str| rest.chars().count() == 1 && rest.chars().all(char::is_numeric);
    let is_device = ["aux", "con", "nul", "prn"].contains(&&*lower)
        || ["com", "lpt"].iter().any(|port| lower.strip_prefix(port).is_some_and(is_port));
    if is_device { stem + "_" } else { stem }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_names_of_devices_change() {
        let stems = ["Con", "aux", "com1", "lpt²", "com", "com10", "conman"].map(|it| super::portable_stem(it.into()));
        assert_eq!(stems, ["Con_", "aux_", "com1_", "lpt²_", "com", "com10", "conman"]);
    }
}
