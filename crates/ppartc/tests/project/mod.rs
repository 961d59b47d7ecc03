//! A scratch folder to run `ppartc` in.

// Each test program uses its own share of this.
#![allow(dead_code)]

use std::{
    fs,
    path::{Path, PathBuf},
    process,
};

use assert_cmd::{Command, cargo::cargo_bin};
use serde_json::Value;
use tempfile::TempDir;

pub fn command_in(folder: &Path, line: &str) -> process::Command {
    let mut command = process::Command::new(cargo_bin!("ppartc"));
    command
        .current_dir(folder)
        .env_remove("CLICOLOR_FORCE")
        .env_remove("GITHUB_WORKSPACE")
        .args(line.split(' '));
    command
}

pub struct Project(pub TempDir);

pub struct Run {
    pub status: i32,
    pub out: Vec<u8>,
    pub err: String,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(path, text)| project.write(path, text));
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn bytes(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    pub fn command(&self, line: &str) -> process::Command {
        command_in(self.0.path(), line)
    }

    pub fn run(&self, line: &str) -> Run {
        self.pipe("", line)
    }

    pub fn pipe(&self, input: impl Into<Vec<u8>>, line: &str) -> Run {
        Run::of(self.command(line), input)
    }
}

impl Run {
    pub fn of(command: process::Command, input: impl Into<Vec<u8>>) -> Self {
        let output = Command::from_std(command).write_stdin(input).output().unwrap();
        Self {
            status: output.status.code().unwrap(),
            out: output.stdout,
            err: String::from_utf8(output.stderr).unwrap(),
        }
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.out).unwrap()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.out).unwrap()
    }

    #[track_caller]
    pub fn ends(&self, status: i32, says: &str) {
        assert!(
            self.status == status && self.err.contains(says),
            "status {}\n{}{}",
            self.status,
            self.text(),
            self.err
        );
    }
}
