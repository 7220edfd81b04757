//! A list of who may be perceiving what, which is filled and thinned without branching on what is hard to foresee.

/// How many things are tested together.
pub(super) const LANES: usize = 8;

/// For each byte, the places of its set bits.
const SET_BITS: [[u32; LANES]; 256] = {
    let (mut table, mut byte) = ([[0; LANES]; 256], 0);
    while byte < 256 {
        let (mut left, mut count) = (byte, 0);
        while left != 0 {
            table[byte][count] = left.trailing_zeros();
            (left, count) = (left & (left - 1), count + 1);
        }
        byte += 1;
    }
    table
};

/// A looker's number in its batch in the high byte, and below it the thing's entry in the index of neighbours.
#[derive(Clone, Copy, Default)]
pub(super) struct Glimpse(u32);

impl Glimpse {
    pub fn looker(self) -> usize {
        (self.0 >> 24) as usize
    }

    pub fn entry(self) -> usize {
        (self.0 & 0xff_ffff) as usize
    }
}

#[derive(Default)]
pub(super) struct Glimpses {
    packed: Vec<(u32, u8)>,
    packs: usize,
    room: Vec<Glimpse>,
    count: usize,
}

impl Glimpses {
    /// Stands for an entry for each set bit, counting from the first, once the list is unpacked.
    #[inline]
    pub fn add(&mut self, looker: u8, first: usize, bits: u8) {
        if self.packed.len() == self.packs {
            self.packed.resize(2 * self.packs + 1, (0, 0));
        }
        self.packed[self.packs] = (u32::from(looker) << 24 | first as u32, bits);
        self.packs += usize::from(bits != 0);
    }

    /// Replaces the list with all that has been added since the last time.
    pub fn unpack(&mut self) {
        let (packed, mut count) = (&self.packed[..std::mem::take(&mut self.packs)], 0);
        self.room.resize(self.room.len().max(packed.len() * LANES), Glimpse::default());
        for &(first, bits) in packed {
            self.room[count..][..LANES].copy_from_slice(&SET_BITS[usize::from(bits)].map(|lane| Glimpse(first + lane)));
            count += bits.count_ones() as usize;
        }
        self.count = count;
    }

    #[inline]
    pub fn retain(&mut self, keeps: impl Fn(Glimpse) -> bool) {
        let (all, mut kept) = (&mut self.room[..self.count], 0);
        for place in 0..all.len() {
            let glimpse = all[place];
            all[kept] = glimpse;
            kept += usize::from(keeps(glimpse));
        }
        self.count = kept;
    }

    pub fn iter(&self) -> impl Iterator<Item = Glimpse> {
        self.room[..self.count].iter().copied()
    }
}
