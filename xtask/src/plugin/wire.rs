//! As much of Protocol Buffers and `MessagePack` as the plugin protocol's validation calls need.

/// A Protocol Buffers message. A malformed one ends early.
#[derive(Clone, Copy, Default)]
pub(crate) struct Message<'a>(pub &'a [u8]);

impl Message<'_> {
    /// Each field's number, with its integer or its bytes.
    fn fields(self) -> impl Iterator<Item = (u64, u64, Self)> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let (tag, value) = (read_varint(&mut rest)?, read_varint(&mut rest)?);
            let length = if tag & 7 == 2 { usize::try_from(value).ok()? } else { 0 };
            Some((tag >> 3, value, Self(rest.split_off(..length)?)))
        })
    }

    pub(crate) fn all(self, number: u64) -> impl Iterator<Item = Self> {
        self.fields().filter(move |field| field.0 == number).map(|field| field.2)
    }

    pub(crate) fn get(self, number: u64) -> Self {
        self.all(number).next().unwrap_or_default()
    }

    pub(crate) fn text(self, number: u64) -> String {
        String::from_utf8_lossy(self.get(number).0).into_owned()
    }

    pub(crate) fn integer(self, number: u64) -> u64 {
        self.fields().find(|field| field.0 == number).map_or(0, |field| field.1)
    }
}

fn read_varint(bytes: &mut &[u8]) -> Option<u64> {
    let mut value = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first()?;
        value |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(value);
        }
    }
    None
}

/// A Protocol Buffers field that holds bytes, text or a message.
pub(crate) fn field(number: u8, bytes: &[u8]) -> Vec<u8> {
    let (mut out, mut length) = (vec![number << 3 | 2], bytes.len());
    while length >= 0x80 {
        out.push(length.to_le_bytes()[0] | 0x80);
        length >>= 7;
    }
    out.push(length.to_le_bytes()[0]);
    out.extend_from_slice(bytes);
    out
}

/// Writes `MessagePack`, always in its widest forms.
#[derive(Default)]
pub(crate) struct Packer(pub Vec<u8>);

impl Packer {
    pub(crate) fn null(&mut self) {
        self.0.push(0xc0);
    }

    pub(crate) fn yes(&mut self) {
        self.0.push(0xc3);
    }

    pub(crate) fn number(&mut self, number: f64) {
        self.0.push(0xcb);
        self.0.extend_from_slice(&number.to_be_bytes());
    }

    pub(crate) fn string(&mut self, text: &str) {
        self.header(0xdb, text.len());
        self.0.extend_from_slice(text.as_bytes());
    }

    pub(crate) fn array(&mut self, length: usize) {
        self.header(0xdd, length);
    }

    pub(crate) fn map(&mut self, length: usize) {
        self.header(0xdf, length);
    }

    fn header(&mut self, marker: u8, length: usize) {
        self.0.push(marker);
        self.0.extend_from_slice(&(length as u64).to_be_bytes()[4..]);
    }
}

#[test]
fn a_message_is_read_back() {
    let long = "x".repeat(300);
    let bytes = [field(1, b"a"), vec![2 << 3, 0x96, 1], field(1, long.as_bytes())].concat();
    let message = Message(&bytes);
    assert_eq!((message.text(1), message.integer(2), message.integer(3)), ("a".into(), 150, 0));
    assert_eq!(message.all(1).last().unwrap().0, long.as_bytes());
    assert_eq!(Message(&bytes[..100]).all(1).count(), 1);
}
