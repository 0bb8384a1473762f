//! The types of number in binary files.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// The value that stands for 1 where a small integer holds a share.
    pub fn full_scale(self) -> f64 {
        match self {
            Self::I8 => i8::MAX.into(),
            Self::U8 => u8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::U16 => u16::MAX.into(),
            _ => 1.0,
        }
    }

    /// Takes a number off the front of `bytes`, if there are enough.
    #[inline(always)]
    pub fn take(self, bytes: &mut &[u8], big_endian: bool) -> Option<f64> {
        macro_rules! take {
            ($type:ty) => {{
                let own;
                (own, *bytes) = bytes.split_first_chunk()?;
                (if big_endian { <$type>::from_be_bytes(*own) } else { <$type>::from_le_bytes(*own) }) as f64
            }};
        }
        Some(match self {
            Self::I8 => take!(i8),
            Self::U8 => take!(u8),
            Self::I16 => take!(i16),
            Self::U16 => take!(u16),
            Self::I32 => take!(i32),
            Self::U32 => take!(u32),
            Self::I64 => take!(i64),
            Self::U64 => take!(u64),
            Self::F32 => take!(f32),
            Self::F64 => take!(f64),
        })
    }
}
