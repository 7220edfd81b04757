//! An event as plain numbers, in which it and its fields go by their names. Any export of a project can read one.

/// The first row has the key of the event's name. Each other has the key of a field's name, and its value.
pub type Parcel = [[u64; 3]; 9];

/// The parcel of an event with these fields, of which it has room for eight.
pub fn wrap<'a>(event: &str, fields: impl IntoIterator<Item = (&'a str, [u64; 2])>) -> Parcel {
    let mut parcel = [[0; 3]; 9];
    parcel[0][0] = super::save::key_of(event);
    for (row, (name, [low, high])) in parcel[1..].iter_mut().zip(fields) {
        *row = [super::save::key_of(name), low, high];
    }
    parcel
}

/// The key of the name of the event that it holds.
pub fn event_key(parcel: &Parcel) -> u64 {
    parcel[0][0]
}

/// The value of a field, if the sender's version of the event had it.
pub fn field_in(parcel: &Parcel, field: &str) -> Option<[u64; 2]> {
    let key = super::save::key_of(field);
    parcel[1..].iter().find(|row| row[0] == key).map(|row| [row[1], row[2]])
}
