//! `scripts/run.sh`, with fakes for every program that would build, download or serve.

use std::os::unix::fs::symlink;
use std::process::Command;

use tempfile::TempDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Whether `script` succeeded, and what the fakes were asked to do.
fn run(script: &str, env: &[(&str, &str)]) -> (bool, String) {
    let folder = TempDir::new().unwrap();
    let at = |name: &str| folder.path().join(name);
    std::fs::create_dir_all(at("bin")).unwrap();
    for name in ["cargo", "curl", "micromamba", "ollama", "tar", "uname", "zstd"] {
        symlink(format!("{ROOT}/tests/service/support/fake.sh"), at("bin").join(name)).unwrap();
    }
    let output = Command::new("bash")
        .args(["-euc", script])
        .current_dir(folder.path())
        .env_clear()
        .env("PATH", format!("{}:/usr/bin:/bin", at("bin").display()))
        .envs([("FAKE", at("")), ("AGENT_HOME", at("home")), ("CARGO_TARGET_DIR", at("target"))])
        .env("SCRIPTS", format!("{ROOT}/scripts"))
        .envs(env.iter().copied())
        .output()
        .unwrap();
    let calls = std::fs::read_to_string(at("calls")).unwrap_or_default();
    (output.status.success(), calls + &String::from_utf8_lossy(&output.stderr))
}

const SMALL: &str = r#""$SCRIPTS/run.sh" --small"#;

/// The fake build ends only once the model is there, so this would fail if it came first.
#[test]
fn the_ready_made_model_is_downloaded_during_the_build() {
    let (passed, calls) = run(SMALL, &[]);
    assert!(passed && calls.contains("q4_k_m.gguf"), "{calls}");
    assert!(!calls.contains("safetensors") && !calls.contains("micromamba"), "{calls}");
}

#[test]
fn without_it_the_weights_are_converted_by_an_ollama_that_can() {
    for (version, installs) in [("0.24.0", false), ("0.34.1", true), ("1.2.0", true)] {
        let (passed, calls) = run(SMALL, &[("GGUF", "refused"), ("VERSION", version)]);
        assert!(passed && calls.contains("model.safetensors"), "{calls}");
        assert_eq!(calls.contains("ollama=0.24.0=cpu*"), installs, "{calls}");
    }
}

#[test]
fn a_broken_download_or_build_is_reported_and_nothing_is_served() {
    for (env, said) in [(("GGUF", "cut"), "Cannot download"), (("BUILD", "broken"), "no linker")] {
        let (passed, calls) = run(SMALL, &[env]);
        assert!(!passed && calls.contains(said), "{calls}");
        assert!(
            !calls.contains("safetensors") && !calls.contains("inventory-agent serve"),
            "{calls}"
        );
    }
}

#[test]
fn a_gpu_that_needs_a_further_archive_gets_it() {
    let install = r#"source "$SCRIPTS/ollama.sh"; mkdir dev etc; eval "$GPU"
        say() { :; }; has() { :; }; download() { curl --output "$2" "$1"; }
        install_ollama "$PWD/ollama" "$(gpu_add_on .)""#;
    for (gpu, machine, base, add_on) in [
        ("touch dev/kfd", "x86_64", "amd64", "rocm"),
        ("echo '# R36 (release)' >etc/nv_tegra_release", "aarch64", "arm64", "jetpack6"),
    ] {
        let (passed, calls) = run(install, &[("GPU", gpu), ("MACHINE", machine)]);
        assert!(passed && calls.matches("zstd -dc").count() == 2, "{calls}");
        for archive in [base.to_owned(), format!("{base}-{add_on}")] {
            assert!(calls.contains(&format!("/v0.24.0/ollama-linux-{archive}.tar.zst")), "{calls}");
        }
    }
}
