//! Declares Protocol Buffers messages for prost.

use bytes::{Buf, BufMut, Bytes};
use prost::DecodeError;
use prost::encoding::{self, DecodeContext, WireType};

/// A type that a field can have. A default value is written too, which any reader accepts.
pub(super) trait Field: Default {
    fn write(&self, tag: u32, to: &mut impl BufMut);
    fn length(&self, tag: u32) -> usize;
    fn read(&mut self, wire: WireType, from: &mut impl Buf, depth: DecodeContext) -> Decoded;
}

pub(super) type Decoded = Result<(), DecodeError>;

/// Implements [`Field`] with the functions of one of prost's encodings.
macro_rules! field {
    ($($name:ty: $codec:ident),*) => {$(
        impl Field for $name {
            fn write(&self, tag: u32, to: &mut impl BufMut) {
                encoding::$codec::encode(tag, self, to);
            }

            fn length(&self, tag: u32) -> usize {
                encoding::$codec::encoded_len(tag, self)
            }

            fn read(&mut self, wire: WireType, from: &mut impl Buf, depth: DecodeContext) -> Decoded {
                encoding::$codec::merge(wire, self, from, depth)
            }
        }
    )*};
}

field!(bool: bool, i32: int32, i64: int64, u32: uint32, String: string, Bytes: bytes);

impl<T: Field> Field for Option<T> {
    fn write(&self, tag: u32, to: &mut impl BufMut) {
        if let Some(value) = self {
            value.write(tag, to);
        }
    }

    fn length(&self, tag: u32) -> usize {
        self.as_ref().map_or(0, |value| value.length(tag))
    }

    fn read(&mut self, wire: WireType, from: &mut impl Buf, depth: DecodeContext) -> Decoded {
        self.get_or_insert_default().read(wire, from, depth)
    }
}

/// For strings and messages, which are never packed.
impl<T: Field> Field for Vec<T> {
    fn write(&self, tag: u32, to: &mut impl BufMut) {
        for item in self {
            item.write(tag, to);
        }
    }

    fn length(&self, tag: u32) -> usize {
        self.iter().map(|item| item.length(tag)).sum()
    }

    fn read(&mut self, wire: WireType, from: &mut impl Buf, depth: DecodeContext) -> Decoded {
        self.push_mut(T::default()).read(wire, from, depth)
    }
}

/// Each field is written `TAG name: Type`.
macro_rules! messages {
    ($($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $tag:literal $field:ident: $ty:ty),+ $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct $name {
            $($(#[$about])* pub $field: $ty),+
        }

        impl prost::Message for $name {
            fn encode_raw(&self, to: &mut impl BufMut) {
                $(self.$field.write($tag, to);)+
            }

            fn encoded_len(&self) -> usize {
                0 $(+ self.$field.length($tag))+
            }

            fn merge_field(
                &mut self,
                tag: u32,
                wire: WireType,
                from: &mut impl Buf,
                depth: DecodeContext,
            ) -> Decoded {
                match tag {
                    $($tag => self.$field.read(wire, from, depth),)+
                    _ => encoding::skip_field(wire, tag, from, depth),
                }
            }

            fn clear(&mut self) {
                *self = Self::default();
            }
        }

        field!($name: message);
    )*};
}

pub(super) use {field, messages};
