//! The bytes of an arithmetic coder: the low end of an interval, as one long number.

pub struct Interval {
    bytes: Vec<u8>,
    /// The last `bits` bits of the number, and above them any carry.
    pub low: u64,
    bits: u32,
}

impl Interval {
    /// The whole interval is `1 << bits` long.
    pub fn new(bits: u32) -> Self {
        Self {
            bytes: Vec::new(),
            low: 0,
            bits,
        }
    }

    pub fn length(&self) -> usize {
        self.bytes.len()
    }

    #[inline(always)]
    pub fn scale(&mut self, shift: u32) {
        self.low <<= shift;
        self.bits += shift;
        if self.bits >= 44 {
            self.write_down_to(24);
        }
    }

    fn write_down_to(&mut self, kept: u32) {
        let mut carry = self.low >> self.bits;
        for byte in self.bytes.iter_mut().rev() {
            if carry == 0 {
                break;
            }
            carry += u64::from(*byte);
            (*byte, carry) = (carry as u8, carry >> 8);
        }
        while self.bits > kept {
            self.bits -= 8;
            self.bytes.push((self.low >> self.bits) as u8);
        }
        self.low &= (1 << self.bits) - 1;
    }

    /// All but the last `dropped` bits, in whole bytes.
    pub fn finish(mut self, dropped: u32) -> Vec<u8> {
        self.low <<= 8;
        self.bits += 8;
        self.write_down_to(dropped + 8);
        self.bytes
    }
}
