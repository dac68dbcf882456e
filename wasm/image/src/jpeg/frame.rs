//! Where each block of a JPEG lies, and the order in which a scan visits them.

use std::ops::Range;

#[derive(Clone, Debug)]
pub struct Component {
    pub id: u8,
    /// Blocks per MCU, across and down.
    pub across: usize,
    pub down: usize,
    /// Row-major.
    pub quantisers: [u16; 64],
}

#[derive(Clone, Debug)]
pub struct Frame {
    pub width: usize,
    pub height: usize,
    pub components: Vec<Component>,
}

/// One step of a scan through a row of MCUs.
#[derive(Clone, Copy)]
pub struct Visit {
    /// Index among the blocks of that row.
    pub block: u32,
    /// Index among the components of the scan.
    pub slot: u8,
}

#[derive(Clone)]
pub struct ScanOrder {
    visits: Vec<Visit>,
    /// Visits in each unit that restart intervals count.
    pub unit: usize,
    last_row: usize,
    visits_in_last_row: usize,
}

impl ScanOrder {
    pub fn row(&self, mcu_row: usize) -> &[Visit] {
        if mcu_row == self.last_row {
            &self.visits[..self.visits_in_last_row]
        } else {
            &self.visits
        }
    }
}

impl Frame {
    /// The size of an MCU in blocks of the finest component.
    pub fn mcu_blocks(&self) -> (usize, usize) {
        self.components
            .iter()
            .fold((1, 1), |(x, y), c| (x.max(c.across), y.max(c.down)))
    }

    pub fn mcus_across(&self) -> usize {
        self.width.div_ceil(8 * self.mcu_blocks().0)
    }

    pub fn mcu_rows(&self) -> usize {
        self.height.div_ceil(8 * self.mcu_blocks().1)
    }

    /// Where a component lies among the blocks of an MCU row: its rows of blocks, end to end.
    pub fn blocks_of(&self, component: usize) -> Range<usize> {
        let count = |c: &Component| self.mcus_across() * c.across * c.down;
        let start = self.components[..component].iter().map(count).sum();
        start..start + count(&self.components[component])
    }

    pub fn blocks_per_row(&self) -> usize {
        self.blocks_of(self.components.len() - 1).end
    }

    pub fn scan_order(&self, components: &[usize]) -> ScanOrder {
        match components {
            [only] => self.single_order(*only),
            _ => self.interleaved_order(components),
        }
    }

    /// A scan of one component goes row by row, and leaves out the blocks that only pad an MCU.
    fn single_order(&self, index: usize) -> ScanOrder {
        let Component { across, down, .. } = self.components[index];
        let (most_across, most_down) = self.mcu_blocks();
        let columns = (self.width * across).div_ceil(8 * most_across);
        let rows = (self.height * down).div_ceil(8 * most_down);
        let (start, stride) = (self.blocks_of(index).start, self.mcus_across() * across);
        let visits = (0..down)
            .flat_map(|y| (0..columns).map(move |x| start + y * stride + x))
            .map(|block| Visit {
                block: block as u32,
                slot: 0,
            })
            .collect();
        let last_row = self.mcu_rows() - 1;
        ScanOrder {
            visits,
            unit: 1,
            last_row,
            visits_in_last_row: (rows - last_row * down) * columns,
        }
    }

    fn interleaved_order(&self, components: &[usize]) -> ScanOrder {
        let mcus = self.mcus_across();
        let starts: Vec<usize> = components
            .iter()
            .map(|&c| self.blocks_of(c).start)
            .collect();
        let mut visits = Vec::new();
        for mcu in 0..mcus {
            for (slot, &index) in components.iter().enumerate() {
                let Component { across, down, .. } = self.components[index];
                visits.extend((0..across * down).map(|n| Visit {
                    block: (starts[slot] + (n / across * mcus + mcu) * across + n % across) as u32,
                    slot: slot as u8,
                }));
            }
        }
        let count = visits.len();
        ScanOrder {
            visits,
            unit: count / mcus,
            last_row: self.mcu_rows() - 1,
            visits_in_last_row: count,
        }
    }
}
