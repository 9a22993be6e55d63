//! Copies the Python host to `OUT_DIR`, from where maturin packs it into a decoder's wheel.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The host's directory in the unpacked support crate, and in Bowyer's repository.
const HOST_DIRECTORIES: [&str; 2] = ["python/bowyer", "../python/bowyer"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    if env::var_os("CARGO_FEATURE_PYTHON").is_none() {
        return Ok(());
    }
    let source_directory = find_host_directory()?;
    println!("cargo::rerun-if-changed={source_directory}");
    let output_directory = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    // A module that was deleted since the previous build must not stay in the wheel.
    for entry in fs::read_dir(&output_directory)? {
        fs::remove_file(entry?.path())?;
    }
    for entry in fs::read_dir(source_directory)? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            fs::copy(entry.path(), output_directory.join(entry.file_name()))?;
        }
    }
    Ok(())
}

fn find_host_directory() -> io::Result<&'static str> {
    let is_package = |directory: &&str| Path::new(directory).join("__init__.py").is_file();
    HOST_DIRECTORIES.into_iter().find(is_package).ok_or_else(|| {
        io::Error::other(format!(
            "Cannot find the Python host in {HOST_DIRECTORIES:?}. Build the wheel from a checkout \
             of the repository, or after `mvn initialize` in a generated project."
        ))
    })
}
