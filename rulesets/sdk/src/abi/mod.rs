//! How messages cross between host and guest. Ruleset authors need only [`crate::export!`].
//!
//! The host tells the guest how long a message is, and the guest calls `read` with a buffer of
//! that length. So neither side allocates or frees the other's memory.

#![expect(unsafe_code, reason = "messages cross a C interface")]

#[cfg(not(target_arch = "wasm32"))]
pub mod native;
#[cfg(target_arch = "wasm32")]
pub mod wasm;

/// Exports a `static` [`Ruleset`](crate::Ruleset) from a `cdylib`, as a WASM module or a native
/// library, whichever is being built.
#[macro_export]
macro_rules! export {
    ($ruleset:path) => {
        const _: () = {
            #[unsafe(no_mangle)]
            extern "C" fn rlint_protocol() -> u32 {
                $crate::protocol::VERSION
            }

            #[cfg(target_arch = "wasm32")]
            #[unsafe(no_mangle)]
            extern "C" fn rlint_call(length: usize) {
                $crate::abi::wasm::call(&$ruleset, length)
            }

            #[cfg(not(target_arch = "wasm32"))]
            #[unsafe(no_mangle)]
            extern "C" fn rlint_native() -> $crate::abi::native::Exports {
                extern "C" fn open() -> *mut ::std::ffi::c_void {
                    $crate::abi::native::open(&$ruleset)
                }
                $crate::abi::native::Exports::new(open)
            }
        };
    };
}
