# The tag is the `rust-version` of Cargo.toml.
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo rustc --locked --release --bin rlint -- -C target-feature=+crt-static -C strip=symbols

# Alpine has the shell that CI systems need, and the CA certificates for `--init` and deep check.
FROM alpine:3.22
COPY --from=build /source/target/release/rlint /usr/local/bin/rlint
WORKDIR /data
ENTRYPOINT ["rlint"]
