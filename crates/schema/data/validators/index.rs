// Written by `cargo xtask validators`.
{
    static ARCHIVE: &[u8] = include_bytes!("archive.bin");
    static AWS: &[u8] = include_bytes!("aws.bin");
    static AZUREAD: &[u8] = include_bytes!("azuread.bin");
    static AZURERM: &[u8] = include_bytes!("azurerm.bin");
    static CLOUDINIT: &[u8] = include_bytes!("cloudinit.bin");
    static EXTERNAL: &[u8] = include_bytes!("external.bin");
    static GOOGLE: &[u8] = include_bytes!("google.bin");
    static HELM: &[u8] = include_bytes!("helm.bin");
    static HTTP: &[u8] = include_bytes!("http.bin");
    static KUBERNETES: &[u8] = include_bytes!("kubernetes.bin");
    static LOCAL: &[u8] = include_bytes!("local.bin");
    static NULL: &[u8] = include_bytes!("null.bin");
    static RANDOM: &[u8] = include_bytes!("random.bin");
    static TIME: &[u8] = include_bytes!("time.bin");
    static TLS: &[u8] = include_bytes!("tls.bin");
    static VAULT: &[u8] = include_bytes!("vault.bin");
    static GITHUB: &[u8] = include_bytes!("github.bin");
    &[
        ("hashicorp/archive", ARCHIVE),
        ("hashicorp/aws", AWS),
        ("hashicorp/azuread", AZUREAD),
        ("hashicorp/azurerm", AZURERM),
        ("hashicorp/cloudinit", CLOUDINIT),
        ("hashicorp/external", EXTERNAL),
        ("hashicorp/google", GOOGLE),
        ("hashicorp/helm", HELM),
        ("hashicorp/http", HTTP),
        ("hashicorp/kubernetes", KUBERNETES),
        ("hashicorp/local", LOCAL),
        ("hashicorp/null", NULL),
        ("hashicorp/random", RANDOM),
        ("hashicorp/time", TIME),
        ("hashicorp/tls", TLS),
        ("hashicorp/vault", VAULT),
        ("integrations/github", GITHUB),
        ("hashicorp/google-beta", GOOGLE),
    ]
}
